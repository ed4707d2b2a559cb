-- One reading for each rule, subject and window, with the slice, if any, that a breach is confined to.
{% set keys = "monitor, window_start, rule, subject" %}
with
    -- A symptom is its cause's business: it neither extends a run of its own nor ends one.
    signals as (select * from {{ ref("driftgauge__signals") }} where cause_rule is null),

    slice_counts as (
        select monitor, window_start, slice_key, count(*) as slice_count
        from {{ ref("driftgauge__service_health") }}
        where slice_key <> 'all' and request_count >= {{ driftgauge.limit("fewest_slice_rows") }}
        group by monitor, window_start, slice_key
    ),

    slices as (
        select *, slice_count > 1 and count(*) over (partition by {{ keys }}, slice_key) = 1 as is_alone
        from signals
        inner join slice_counts using (monitor, window_start, slice_key)
        -- Within one of its own values a column has nothing to say.
        where slice_key <> subject
    ),

    worst_slices as (
        select *
        from
            (
                select
                    *,
                    row_number() over (
                        partition by {{ keys }}
                        order by is_alone desc, abs(value - threshold) desc nulls last, slice_key, slice_value
                    ) as place
                from slices
                where is_breach
            ) as ranked
        where place = 1
    )

select
    {{ keys }},
    coalesce(whole.is_breach, false) or part.is_breach is not null as is_breach,
    -- A metric still past its threshold has not been seen to recover, even if chance could explain that.
    coalesce(rule = 'task_metric' and whole.is_large and not whole.is_breach, false)
    and part.is_breach is null as is_in_doubt,
    case
        when part.is_alone or not coalesce(whole.is_breach, false)
        then coalesce(part.slice_key, 'all')
        else 'all'
    end as slice_key,
    case
        when part.is_alone or not coalesce(whole.is_breach, false)
        then coalesce(part.slice_value, 'all')
        else 'all'
    end as slice_value,
    case when whole.is_breach or part.is_breach is null then whole.value else part.value end as value,
    case
        when whole.is_breach or part.is_breach is null then whole.threshold else part.threshold
    end as threshold,
    case
        when whole.is_breach and part.is_alone
        then {{ driftgauge.sentence("{whole.finding}, all in {part.slice_key} {part.slice_value}") }}
        when whole.is_breach
        then whole.finding
        else {{ driftgauge.sentence("{part.finding}, within {part.slice_key} {part.slice_value}") }}
    end as finding
from (select * from signals where slice_key = 'all') as whole
full join worst_slices as part using ({{ keys }})
