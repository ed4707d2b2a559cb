-- The windows by which a reference's new labels would grow the training set, or a class of it, by half.
{% set rows = [] %}
{% for monitor in driftgauge.known_monitors() if monitor.training_rows %}
    {% for class, size in (monitor.training_rows if monitor.training_rows is mapping else {none: monitor.training_rows}).items() %}
        {% set is_positive = class is not none and class | lower in monitor.positive_texts %}
        {% do rows.append([monitor.name, (is_positive | int | string) if class is not none and monitor.task == "binary" else class, size]) %}
    {% endfor %}
{% endfor %}

with
    sizes as (
        {{ driftgauge.literal_rows({"monitor": "string", "class": "string", "training_rows": "bigint"}, rows) }}
    ),

    gathered as (
        select
            scored.monitor,
            scored.reference_id,
            scored.window_start,
            sizes.class,
            sizes.training_rows,
            max(
                round(scored.labelled_count * case when sizes.class is null then 1 else scored.value end)
            ) as label_count
        from {{ ref("int_driftgauge__scored") }} as scored
        inner join sizes on scored.monitor = sizes.monitor and coalesce(scored.class = sizes.class, true)
        where scored.metric = 'base_rate' and scored.slice_key = 'all'
        group by scored.monitor, scored.reference_id, scored.window_start, sizes.class, sizes.training_rows
    ),

    totals as (
        select
            *,
            sum(label_count) over (partition by monitor, reference_id, class order by window_start) as total
        from gathered
    )

select
    monitor,
    window_start,
    min(
        {{ driftgauge.sentence("There are {total:N} new labels") }}
        || coalesce(' of class `' || class || '`', '')
        || {{ driftgauge.sentence(", against {training_rows} in the training set.") }}
    ) as reason
from totals
where 2 * total >= training_rows
group by monitor, window_start
