-- What this build does to each window, and why. Windows that it leaves alone have no row.
with
    states as (select * from {{ ref("int_driftgauge__window_states") }}),

    work as (
        select
            monitor,
            window_start,
            count(case when kind <> 'window' then 1 end) as part_count,
            count(column_key) as scanned_count
        from {{ ref("int_driftgauge__planned_parts") }}
        where source = 'log' and kind <> 'fingerprint'
        group by monitor, window_start
    ),

    decided as (
        select
            work.monitor,
            work.window_start,
            case
                when states.state = 'restated'
                then 'restate'
                when states.state in ('new', 'grew', 'lookback')
                then 'measure'
                when work.scanned_count > 0
                then 'backfill'
                when states.state = 'lost rows' and not states.was_sealed
                then 'seal'
                when work.part_count > 0
                then 'relabel'
                else 'keep'
            end as action,
            states.state,
            work.part_count,
            states.row_count,
            states.stored_row_count,
            states.reference_id,
            states.stored_reference_id
        from work
        left join states on work.monitor = states.monitor and work.window_start = states.window_start
    )

select
    monitor,
    window_start,
    action,
    case
        when action = 'restate'
        then
            {{ driftgauge.format(
            "replaces results from %d rows and reference %s with results from %d rows and reference %s",
            ["cast(stored_row_count as bigint)", "stored_reference_id", "cast(row_count as bigint)", "reference_id"],
        ) }}
        when action = 'backfill'
        then 'a column or a setting is new or has changed'
        when action = 'seal'
        then 'the log has lost rows, so the stored results are kept'
        when action = 'relabel'
        then 'labels, or the settings for them, have changed'
        when action = 'keep'
        then 'only its status has changed'
        when state = 'new'
        then 'it is new'
        when state = 'grew'
        then 'it has gained rows'
        else 'it is within the lookback'
    end as reason,
    part_count,
    cast(row_count as bigint) as row_count,
    stored_row_count,
    reference_id
from decided
