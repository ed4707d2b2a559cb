-- A window with far fewer or far more rows than like windows before it.
{% set median = driftgauge.quantiles("pace", "0.5e0") %}
with
    monitors as (select * from {{ ref("driftgauge__monitors") }}),
    rules as (select * from {{ ref("driftgauge__rules") }} where rule = 'volume'),

    watched as (select * from {{ ref("driftgauge__windows") }}),

    -- A period of the log that ends just before the watching starts shows the usual volume too.
    reference as (
        select
            counts.monitor,
            counts.window_start,
            max(counts.row_count) as row_count,
            86400 * {{ driftgauge.window_days("monitors.window_grain") }} as duration_seconds
        from ({{ driftgauge.current("driftgauge_store__reference_counts") }}) as counts
        inner join monitors on counts.reference_id = monitors.reference_id
        inner join
            (select monitor, min(window_start) as first_start from watched group by monitor) as starts
            on counts.monitor = starts.monitor
        where
            counts.slice_key = 'all'
            and monitors.window_grain in ('hour', 'day')
            and {{ driftgauge.days_between("monitors.period_end", "starts.first_start") }} between 0 and 14
        group by counts.monitor, counts.window_start, monitors.window_grain
    ),

    history as (
        select monitor, window_start, row_count, duration_seconds, first_at, is_closed, true as is_watched
        from watched
        union all
        select monitor, window_start, row_count, duration_seconds, null, true, false
        from reference
    ),

    windows as (
        select
            windows.*,
            monitors.window_grain,
            windows.row_count / windows.duration_seconds as pace,
            lead(windows.row_count) over (
                partition by windows.monitor order by windows.window_start
            ) as next_row_count,
            hour(windows.window_start) as hour_of_day,
            case
                when monitors.window_grain in ('hour', 'day')
                then {{ driftgauge.weekday("windows.window_start") }}
                else 1
            end as weekday,
            row_number() over (partition by windows.monitor order by windows.window_start) as place
        from history as windows
        inner join monitors on windows.monitor = monitors.monitor
    ),

    habits as (
        select
            *,
            count(*) over same_weekday as weekday_count,
            {{ median }} over same_weekday * duration_seconds as weekday_usual,
            {{ median }} over same_part_of_week * duration_seconds as recent_usual,
            case
                when window_grain <> 'hour' then {{ median }} over any_day * duration_seconds
            end as any_usual
        from windows
        -- A first window that the log joined midway says nothing of the usual volume.
        where
            is_closed
            and not (
                place = 1
                and 86400 * {{ driftgauge.days_between("window_start", "first_at") }} > duration_seconds / 10
                and coalesce(row_count < 0.9 * next_row_count, false)
            )
        window
            same_weekday as (
                partition by monitor, weekday, hour_of_day
                order by window_start
                rows between 5 preceding and 1 preceding
            ),
            same_part_of_week as (
                partition by monitor, weekday >= 6, hour_of_day
                order by window_start
                rows between 7 preceding and 1 preceding
            ),
            any_day as (partition by monitor order by window_start rows between 7 preceding and 1 preceding)
    ),

    -- Until a weekday has three weeks behind it, take the nearer of its own past and the last few like days.
    -- The first weekend has neither, and only a tenfold change counts.
    expected as (
        select
            habits.*,
            case
                when
                    weekday_count >= 3
                    or abs(ln((row_count + 1) / (weekday_usual + 1)))
                    < abs(ln((row_count + 1) / (recent_usual + 1)))
                then weekday_usual
                else coalesce(recent_usual, any_usual)
            end as usual,
            case
                when recent_usual is null then greatest(rules.threshold, 10) else rules.threshold
            end as factor,
            'all' as slice_key,
            {{ driftgauge.ratio(365, driftgauge.window_days("window_grain")) }} as windows_a_year,
            0 as slice_count,
            rules.windows
        from habits
        inner join rules on habits.monitor = rules.monitor
    ),

    volume as (
        select
            *,
            (row_count < usual / factor or row_count > usual * factor)
            -- Twice the root of a count has unit variance; the usual count is uncertain too.
            and 2 * abs(sqrt(row_count) - sqrt(usual)) / sqrt(1.5)
            > {{ driftgauge.critical_z(1, "windows") }} as is_breach
        from expected
        where is_watched and usual is not null
    )

select
    monitor,
    window_start,
    slice_key,
    'all' as slice_value,
    'volume' as rule,
    'all' as subject,
    cast(row_count as double) as value,
    case when row_count > usual then usual * factor else usual / factor end as threshold,
    is_breach as is_large,
    is_breach,
    {{ driftgauge.sentence("The log has {row_count} rows in a window that usually has {round(usual):N}") }}
    as finding
from volume
