-- What the guard checks: each readable log's schema, and the values of its newest days, up to a million rows.
{% set census = ref("int_driftgauge__census").render() %}
{% set recent_query %}
    select monitor, min(bucket) as first_bucket, max(bucket) as last_bucket
    from (
        select
            *,
            max(bucket) over (partition by monitor) - bucket as age,
            sum(row_count) over (partition by monitor order by bucket desc) - row_count as newer_rows
        from {{ census }}
        where source = 'log' and window_start is not null
    ) as aged
    where age <= 96 * greatest({{ driftgauge.lookback_days() }}, 1) and newer_rows < 1000000
    group by monitor
{% endset %}
{% set recent, rows = {}, [] %}
{% for row in driftgauge.fetch(recent_query) %} {% do recent.update({row.monitor: row}) %} {% endfor %}
{% for monitor, source, input in driftgauge.feeds() if source == "log" and monitor.name in recent %}
    {% set clock, span = driftgauge.clock(input.columns[monitor.timestamp], monitor.timezone), recent[monitor.name] %}
    {% do rows.append(
        [
            monitor.name,
            "select * from " ~ input.sql ~ " as given where " ~ driftgauge.bucket(clock.ticks, clock, monitor, source)
            ~ " between " ~ span.first_bucket ~ " and " ~ span.last_bucket,
        ]
    ) %}
{% endfor %}
{% set check = {"suite": "suite", "column_name": "column_name", "expectation": "expectation", "success": "success", "observed": "observed"} %}

with
    recent as ({{ driftgauge.literal_rows({"monitor": "string", "rows_sql": "string"}, rows) }}),

    newest as (
        select monitor, max(window_start) as window_start
        from {{ census }}
        where source = 'log'
        group by monitor
    ),

    earlier as (
        select monitor, signature, {{ driftgauge.collect(driftgauge.struct(check)) }} as schema_checks
        from
            (
                {{ driftgauge.last_run(driftgauge.stored("driftgauge_store__schema_checks"), "monitor") }}
            ) as checks
        where suite = 'schema'
        group by monitor, signature
    )

select
    {{ driftgauge.this_build() }} as build_id,
    monitors.monitor,
    monitors.settings,
    inputs.schema,
    newest.window_start,
    recent.rows_sql,
    earlier.signature,
    earlier.schema_checks
from {{ ref("int_driftgauge__inputs") }} as inputs
inner join {{ ref("driftgauge__monitors") }} as monitors on inputs.owner = monitors.monitor
left join newest on monitors.monitor = newest.monitor
left join recent on monitors.monitor = recent.monitor
left join earlier on monitors.monitor = earlier.monitor
where inputs.source = 'log' and inputs.relation_sql is not null
