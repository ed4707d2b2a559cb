-- p99 latency over the SLA. Sampling error is allowed for by asking the same of a lower quantile.
with
    latencies as (
        select
            columns.*,
            monitors.latency_sla_ms * (1 + rules.threshold) as threshold,
            0.99
            - ({{ driftgauge.critical_z(1, "rules.windows") }} + 0.5)
            * sqrt(0.0099 / columns.value_count) as sure_level
        from {{ ref("int_driftgauge__judged_columns") }} as columns
        inner join {{ ref("driftgauge__monitors") }} as monitors on columns.monitor = monitors.monitor
        inner join
            {{ ref("driftgauge__rules") }} as rules
            on columns.monitor = rules.monitor
            and rules.rule = 'latency'
        where
            columns.column_role = 'latency'
            and columns.value_count > 0
            and monitors.latency_sla_ms is not null
    )

select
    monitor,
    window_start,
    slice_key,
    slice_value,
    'latency' as rule,
    column_name as subject,
    p99 as value,
    threshold,
    p99 > threshold as is_large,
    coalesce(
        greatest(
            {% for level in driftgauge.quantile_levels() %}
                case
                    when {{ level }} <= sure_level then {{ driftgauge.element("tail_quantiles", loop.index) }}
                end{{ "," if not loop.last }}
            {% endfor %}
        )
        > threshold,
        false
    ) as is_breach,
    {{ driftgauge.sentence("p99 latency is {p99:n} ms (SLA {threshold:n} ms)") }} as finding
from latencies
