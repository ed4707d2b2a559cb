-- Each closed window, with the counts that say how many tests are being made at once.
with
    slices as (
        select monitor, window_start, count(*) as slice_count
        from {{ ref("driftgauge__service_health") }}
        where slice_key <> 'all' and request_count >= {{ driftgauge.limit("fewest_slice_rows") }}
        group by monitor, window_start
    ),

    columns as (
        select monitor, count(*) as column_count
        from {{ ref("driftgauge__columns") }}
        where can_alert
        group by monitor
    )

select
    windows.monitor,
    windows.window_start,
    windows.reference_id,
    windows.can_be_judged,
    365 / {{ driftgauge.window_days("monitors.window_grain") }} as windows_a_year,
    columns.column_count,
    coalesce(slices.slice_count, 0) as slice_count
from {{ ref("driftgauge__windows") }} as windows
inner join {{ ref("driftgauge__monitors") }} as monitors on windows.monitor = monitors.monitor
inner join columns on windows.monitor = columns.monitor
left join slices on windows.monitor = slices.monitor and windows.window_start = slices.window_start
where windows.is_closed
