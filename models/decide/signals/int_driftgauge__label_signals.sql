-- A base rate that has moved by a share of itself. Of several classes, the surest move is shown.
{% set keys = "monitor, window_start, slice_key, slice_value, class" %}
with
    metrics as (select * from {{ ref("int_driftgauge__judged_metrics") }}),
    scores as (
        select {{ keys }}, value - reference_value as score_change from metrics where metric = 'mean_score'
    ),

    rates as (
        select *, count(*) over (partition by monitor, window_start, slice_key, slice_value) as class_count
        from metrics
        where
            metric = 'base_rate'
            and is_settled
            and reference_value is not null
            and not (task = 'binary' and class = '0')
    ),

    tested as (
        select
            rates.*,
            rules.threshold,
            scores.score_change,
            abs(value - reference_value) > rules.threshold * abs(reference_value) as is_large,
            abs(value - reference_value)
            / greatest(noise, 1e-12)
            / {{ driftgauge.critical_z("class_count * class_count", "rules.windows") }} as sureness
        from rates
        inner join
            (select * from {{ ref("driftgauge__rules") }} where rule = 'label_drift') as rules using (monitor)
        left join scores using ({{ keys }})
    ),

    ranked as (
        select
            *,
            row_number() over (
                partition by monitor, window_start, slice_key, slice_value
                order by is_large desc, round(sureness, 6) desc, class
            ) as place
        from tested
    )

select
    monitor,
    window_start,
    slice_key,
    slice_value,
    'label_drift' as rule,
    coalesce(label_column, 'all') as subject,
    value,
    reference_value
    + case when value < reference_value then -1 else 1 end * threshold * abs(reference_value) as threshold,
    is_large,
    is_large and sureness > 1 as is_breach,
    case
        when task = 'regression'
        then {{ driftgauge.sentence("The mean label is {value:n} (reference {reference_value:n})") }}
        else
            {{ driftgauge.sentence("Class `{class}` is {value:%} of labels (reference {reference_value:%})") }}
    end as finding,
    coalesce(
        {{ driftgauge.ratio("score_change", "value - reference_value") }} > 0.75, false
    ) as is_foreseen_by_scores
from ranked
where place = 1
