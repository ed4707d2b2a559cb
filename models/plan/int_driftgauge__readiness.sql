-- Whether each configured monitor has a reference to compare with, and a log to read, in this build.
with
    monitors as (select * from {{ ref("driftgauge__monitors") }} where is_configured),

    frozen as (
        select distinct monitor, series as reference_id
        from {{ ref("int_driftgauge__committed_parts") }}
        where source = 'reference'
    ),

    changes as (
        select monitor, bool_or(has_changed) as has_changed
        from {{ ref("int_driftgauge__fingerprints") }}
        group by monitor
    ),

    sizes as (
        select monitor, sum(row_count) as row_count
        from {{ ref("int_driftgauge__census") }}
        where source = 'reference' and window_start is not null
        group by monitor
    ),

    readable as (
        {% set rows = [] %}
        {% for monitor, source, input in driftgauge.feeds() %}
            {% do rows.append([monitor.name, source]) %}
        {% endfor %}
        select monitor, bool_or(source = 'log') as has_log, bool_or(source = 'reference') as has_reference
        from ({{ driftgauge.literal_rows({"monitor": "string", "source": "string"}, rows) }}) as feeds
        group by monitor
    )

select
    monitors.monitor,
    coalesce(readable.has_log, false) as can_read_log,
    coalesce(readable.has_reference, false) as can_read_reference,
    frozen.monitor is not null as is_frozen,
    coalesce(changes.has_changed, false) as has_changed,
    coalesce(monitors.period_end > monitors.as_of, false) as is_period_running,
    coalesce(sizes.row_count, 0) as reference_rows,
    coalesce(sizes.row_count, 0) > 0 and coalesce(monitors.period_end <= monitors.as_of, true) as can_freeze
from monitors
left join readable on monitors.monitor = readable.monitor
left join frozen on monitors.monitor = frozen.monitor and monitors.reference_id = frozen.reference_id
left join changes on monitors.monitor = changes.monitor
left join sizes on monitors.monitor = sizes.monitor
