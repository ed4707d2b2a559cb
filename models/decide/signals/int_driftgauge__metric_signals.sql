-- The task metric, from mature labels or estimated without any, against its limit or the reference's value.
{% set keys = "monitor, window_start, slice_key, slice_value, windows_a_year, slice_count, metric, class, reference_value, metric_min, metric_max" %}
with
    metrics as (select * from {{ ref("int_driftgauge__judged_metrics") }} where is_task_metric),

    readings as (
        select {{ keys }}, 'task_metric' as rule, value, coalesce(standard_error, 0) as sampling_error, noise
        from metrics
        where is_settled
        union all
        -- An estimate varies no more than a measurement on all of the window's rows would.
        select
            {{ keys }},
            'estimated_metric',
            estimated_value,
            scaled_error,
            sqrt(power(scaled_error, 2) + power(coalesce(reference_standard_error, 0), 2) + power(spread, 2))
        from
            (
                select
                    *,
                    coalesce(reference_standard_error * sqrt(reference_count), 0.5)
                    / sqrt(row_count) as scaled_error
                from metrics
            ) as scaled
        where estimated_value is not null
    ),

    limits as (
        select
            readings.*,
            {{ driftgauge.critical_z(1, "rules.windows") }} as z,
            coalesce(metric_min, metric_max) is not null as has_limit,
            {{ driftgauge.loss("metric", "value", "reference_value") }} as loss,
            {{ driftgauge.allowed_loss("metric", "rules.threshold", "reference_value") }} as allowed_loss,
            greatest(metric_min - value, value - metric_max) as past_limit
        from readings
        inner join {{ ref("driftgauge__rules") }} as rules using (monitor, rule)
        where coalesce(metric_min, metric_max, reference_value) is not null
    ),

    decided as (
        select
            *,
            case
                when has_limit
                then case when value > metric_max then metric_max else coalesce(metric_min, metric_max) end
                else reference_value - {{ driftgauge.direction("metric") }} * allowed_loss
            end as threshold,
            case when has_limit then past_limit > 0 else loss > allowed_loss end as is_large,
            case
                when has_limit
                then past_limit > (z - 1) * sampling_error
                else loss > greatest(allowed_loss, z * noise)
            end as is_breach,
            case when rule = 'estimated_metric' then 'The estimated ' else 'The ' end
            || {{ driftgauge.metric_text('metric') }}
            || case when class = 'all' then '' else ' of class `' || class || '`' end as name
        from limits
    )

select
    monitor,
    window_start,
    slice_key,
    slice_value,
    rule,
    metric as subject,
    value,
    threshold,
    is_large,
    is_breach,
    case
        when has_limit
        then {{ driftgauge.sentence("{name} is {value:n} (limit {threshold:n})") }}
        else {{ driftgauge.sentence("{name} is {value:n} (reference {reference_value:n})") }}
    end as finding
from decided
