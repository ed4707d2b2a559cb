-- Monitors that are past a limit. They are counted before the scans, and nothing of theirs is measured.
{% set counted = [] %}
with
    sizes as (
        select
            monitor,
            'this build would measure' as subject,
            count(*) as size,
            {{ driftgauge.limit("windows") }} as size_limit,
            'windows. Set a later `start` or a longer `window`' as advice
        from {{ ref("int_driftgauge__window_states") }}
        where state not in ('unchanged', 'lost rows')
        group by monitor

        {% for scan in driftgauge.fetch("select * from " ~ ref("int_driftgauge__scans").render() ~ " order by row_count desc") %}
                {% set checks = [] %}
                {% if scan.slice_key == "model_version" %}
                    {% do checks.append(("slice_0", "`model_version`", "model_versions", "values, as an id would")) %}
                {% elif scan.slice_key != "all" %}
                    {% do checks.append(("slice_0", "segment '" ~ scan.slice_key ~ "'", "segment_values", "values. Is it an id? Remove it from `segments`")) %}
                {% elif scan.kind == "categorical" and scan.source == "reference" %}
                    {% for column in fromjson(scan.columns) %}
                        {% do checks.append((column.key, "'" ~ column.name ~ "'", "categories", "values. Is it an id? Remove it from `categorical`")) %}
                    {% endfor %}
                {% endif %}
            {% for value, subject, limit, advice in checks
                if scan.row_count > driftgauge.limit(limit) and (scan.monitor, scan.source, subject) not in counted %}
                    {% do counted.append((scan.monitor, scan.source, subject)) %}
                union all
                select
                    {{ driftgauge.literal(scan.monitor) }},
                    {{ driftgauge.literal("in the " ~ scan.source ~ ", " ~ subject ~ " has") }},
                    count(distinct {{ value }}),
                    {{ driftgauge.limit(limit) }},
                    {{ driftgauge.literal(advice) }}
                from ({{ scan.rows_sql }}) as scanned
            {% endfor %}
        {% endfor %}
    )

select
    monitor,
    min(
        {{ driftgauge.format("%s %d %s. The limit is %d.", ["subject", "size", "advice", "size_limit"]) }}
    ) as message
from sizes
where size > size_limit
group by monitor
