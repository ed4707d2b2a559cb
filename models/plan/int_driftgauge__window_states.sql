-- Every window of every readable log: what it holds now, what was stored for it, and what follows from that.
{% set restate = var("driftgauge_restate", none) %}
with
    monitors as (
        select monitors.*
        from {{ ref("driftgauge__monitors") }} as monitors
        inner join {{ ref("int_driftgauge__readiness") }} as readiness on monitors.monitor = readiness.monitor
        where readiness.can_read_log and (readiness.is_frozen or readiness.can_freeze)
    ),

    stored as (
        select parts.*
        from {{ ref("int_driftgauge__committed_parts") }} as parts
        inner join monitors on parts.monitor = monitors.monitor and parts.series = monitors.clock
        where parts.kind = 'window'
    ),

    seen as (
        select
            monitor,
            window_start,
            sum(row_count) as row_count,
            sum(label_checksum) as label_checksum,
            min(first_at) as first_at,
            window_start = min(window_start) over (partition by monitor) as is_oldest
        from {{ ref("int_driftgauge__census") }}
        where source = 'log' and window_start is not null
        group by monitor, window_start
    ),

    steps as (
        select
            known.monitor,
            known.window_start,
            monitors.window_grain,
            lead(known.window_start) over (
                partition by known.monitor order by known.window_start
            ) as next_start
        from
            (
                select monitor, window_start
                from seen
                union
                select monitor, window_start
                from stored
            ) as known
        inner join monitors on known.monitor = monitors.monitor
    ),

    -- A silence of over a year is a stray date or a retired model, and is not filled with empty windows.
    gaps as (
        select
            *,
            case
                when {{ driftgauge.days_between("window_start", "next_start") }} <= 366
                then
                    cast(
                        round(
                            {{ driftgauge.days_between("window_start", "next_start") }}
                            / {{ driftgauge.window_days("window_grain") }}
                        ) as integer
                    )
                else 1
            end as step_count
        from steps
    ),

    calendar as (
        select
            monitor,
            step > 0 as is_gap,
            {{ driftgauge.add_windows("window_start", "step", "window_grain") }} as window_start,
            {{ driftgauge.add_windows("window_start", "step + 1", "window_grain") }} as window_end
        from
            (
                select *, {{ driftgauge.explode(driftgauge.numbers(0, "step_count - 1")) }} as step from gaps
            ) as filled
    ),

    compared as (
        select
            calendar.monitor,
            calendar.window_start,
            calendar.window_end,
            monitors.clock,
            monitors.as_of,
            monitors.reference_id as newest_reference_id,
            coalesce(seen.row_count, 0) as row_count,
            seen.label_checksum,
            seen.first_at,
            calendar.window_end > monitors.as_of as is_open,
            stored.row_count as stored_row_count,
            stored.reference_id as stored_reference_id,
            stored.first_at as stored_first_at,
            stored.computed_at,
            stored.is_open as was_open,
            stored.is_sealed as was_sealed,
            -- Expiry takes the oldest rows first, so it shows even where late rows have made up the count.
            coalesce(seen.row_count, 0) < stored.row_count
            or (seen.is_oldest and seen.first_at > stored.first_at) as has_lost_rows,
            {{ driftgauge.days_between("calendar.window_end", "monitors.as_of") }}
            < {{ driftgauge.lookback_days() }} as is_recent,
            {% if restate %}
                calendar.monitor = {{ driftgauge.literal(restate.monitor) }}
                and calendar.window_end > cast('{{ restate["from"] }}' as timestamp)
                and cast(calendar.window_start as date) <= cast('{{ restate["to"] }}' as date)
            {% else %} false
            {% endif %} as is_to_restate
        from calendar
        inner join monitors on calendar.monitor = monitors.monitor
        left join seen on calendar.monitor = seen.monitor and calendar.window_start = seen.window_start
        left join stored on calendar.monitor = stored.monitor and calendar.window_start = stored.window_start
        where
            coalesce(calendar.window_end > monitors.start_at, true)
            and not coalesce(
                calendar.window_start >= monitors.period_start and calendar.window_end <= monitors.period_end,
                false
            )
            -- An earlier `driftgauge_as_of` hides rows; it must not pass for their loss.
            and not coalesce(stored.as_of > monitors.as_of and calendar.window_end > monitors.as_of, false)
            -- The hour that the clocks skip in spring is no window.
            and not (
                calendar.is_gap
                and monitors.window_grain = 'hour'
                and {{ driftgauge.wall_clock(driftgauge.instant("calendar.window_start", "monitors.timezone"), "monitors.timezone") }}
                <> calendar.window_start
            )
    ),

    explained as (
        select
            *,
            case
                when stored_row_count is null
                then 'new'
                when is_to_restate and (row_count > 0 or stored_row_count = 0)
                then 'restated'
                when has_lost_rows
                then 'lost rows'
                when row_count > stored_row_count
                then 'grew'
                when is_recent or was_open
                then 'lookback'
                else 'unchanged'
            end as state
        from compared
    )

select
    *,
    case
        when state in ('new', 'restated') or (was_open and state <> 'lost rows')
        then newest_reference_id
        else stored_reference_id
    end as reference_id
from explained
