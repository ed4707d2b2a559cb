-- A log that has had no rows since its newest window, although some were due.
with
    windows as (
        select
            windows.*,
            monitors.as_of,
            monitors.window_grain,
            row_number() over (
                partition by windows.monitor order by windows.window_start desc
            ) as place_from_end
        from {{ ref("driftgauge__windows") }} as windows
        inner join {{ ref("driftgauge__monitors") }} as monitors on windows.monitor = monitors.monitor
    ),

    -- The rows that the silent windows had a week earlier or, if the log is younger, at its average pace.
    silences as (
        select
            newest.monitor,
            newest.window_end as window_start,
            {{ driftgauge.days_between("newest.window_end", "newest.as_of") }} as silent_days,
            case
                when
                    min(earlier.window_start) <= newest.window_end - interval '7' day
                    and newest.window_grain in ('hour', 'day')
                then
                    sum(
                        case
                            when
                                earlier.window_start >= newest.window_end - interval '7' day
                                and earlier.window_end <= newest.as_of - interval '7' day
                            then earlier.row_count
                            else 0
                        end
                    )
                else
                    avg(earlier.row_count)
                    * {{ driftgauge.days_between("newest.window_end", "newest.as_of") }}
                    / {{ driftgauge.window_days("newest.window_grain") }}
            end as expected_rows
        from windows as newest
        inner join windows as earlier on newest.monitor = earlier.monitor
        where
            newest.place_from_end = 1
            and {{ driftgauge.add_windows("newest.window_end", 1, "newest.window_grain") }} <= newest.as_of
        group by newest.monitor, newest.window_end, newest.as_of, newest.window_grain
    )

select
    monitor,
    window_start,
    'all' as slice_key,
    'all' as slice_value,
    rule,
    'all' as subject,
    silent_days as value,
    threshold,
    silent_days > threshold as is_large,
    silent_days > threshold and expected_rows >= 10 as is_breach,
    'The log has been silent' as finding
from silences
inner join (select * from {{ ref("driftgauge__rules") }} where rule = 'stale_log') as rules using (monitor)
