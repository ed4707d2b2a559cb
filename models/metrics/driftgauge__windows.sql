with
    parts as (
        select
            parts.*,
            monitors.timezone,
            {{ driftgauge.add_windows("parts.window_start", 1, "monitors.window_grain") }} as window_end
        from {{ ref("int_driftgauge__current_parts") }} as parts
        inner join {{ ref("driftgauge__monitors") }} as monitors on parts.monitor = monitors.monitor
        where parts.kind = 'window'
    )

select
    monitor,
    window_start,
    window_end,
    -- Not always the usual length, since clocks change.
    86400
    * {{ driftgauge.days_between(driftgauge.first_instant("window_start"), driftgauge.first_instant("window_end")) }}
    as duration_seconds,
    row_count,
    case
        when is_sealed
        then 'sealed'
        when is_open
        then 'open'
        when row_count = 0
        then 'empty'
        when row_count < {{ driftgauge.limit("fewest_rows") }}
        then 'too_few_rows'
        else 'complete'
    end as status,
    not is_open as is_closed,
    not is_open and row_count >= {{ driftgauge.limit("fewest_rows") }} as can_be_judged,
    first_at,
    case when is_open then as_of else window_end end as measured_until,
    reference_id,
    computed_at
from parts
