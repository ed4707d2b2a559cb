-- Rows in each quarter hour of every log and reference, and the window that each belongs to.
-- This is the one look at a log's whole history, and it reads only the time and, if it is there, the label.
with
    monitors as (select * from {{ ref("driftgauge__monitors") }}),

    buckets as (
        {{
            driftgauge.literal_rows(
                {
                    "monitor": "string", "source": "string", "bucket": "bigint", "row_count": "bigint",
                    "label_checksum": "bigint", "first_tick": "bigint", "first_at": "timestamp", "window_start": "timestamp",
                }
            )
        }}
        {% for monitor, source, input in driftgauge.feeds() %}
            {% set clock = driftgauge.clock(input.columns.get(monitor.timestamp), monitor.timezone) %}
            {% set first_at = driftgauge.local_time(clock, "min(case when bucket >= 0 then ticks end)", monitor.timezone) %}
            union all
            select
                {{ driftgauge.literal(monitor.name) }},
                '{{ source }}',
                bucket,
                count(*),
                {% if monitor.label in input.columns %}
                    cast(sum({{ driftgauge.checksum(["ticks", "request_id", "label"]) }}) as bigint)
                {% else %} 0
                {% endif %},
                min(ticks),
                {{ first_at }},
                {{ driftgauge.window_start(first_at, monitor.window) }}
            from ({{ driftgauge.typed_rows(monitor, source, input, with_outcomes=true) }}) as typed
            group by bucket
        {% endfor %}
    ),

    placed as (
        select
            buckets.*,
            monitors.start_at,
            monitors.period_start is not null as has_period,
            coalesce(
                buckets.first_at >= monitors.period_start and buckets.first_at < monitors.period_end, false
            ) as is_in_period
        from buckets
        inner join monitors on buckets.monitor = monitors.monitor
    )

select
    monitor,
    source,
    bucket,
    row_count,
    label_checksum,
    first_at,
    {{ driftgauge.microseconds_of("first_at") }} - first_tick as clock_offset,
    case
        when source = 'reference' and not has_period
        then coalesce(window_start, {{ driftgauge.undated() }})
        when source = 'reference' and is_in_period
        then window_start
        when source = 'log' and not is_in_period and coalesce(first_at >= start_at, true)
        then window_start
    end as window_start
from placed
