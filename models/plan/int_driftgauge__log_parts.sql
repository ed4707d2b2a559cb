-- The parts of each window that this build measures from the log.
with
    wanted as (select * from {{ ref("int_driftgauge__wanted_parts") }} where source = 'log'),
    committed as (select * from {{ ref("int_driftgauge__committed_parts") }}),

    windows as (
        select *, count(case when state <> 'unchanged' then 1 end) over (partition by monitor) as busy_windows
        from {{ ref("int_driftgauge__window_states") }}
        where state <> 'lost rows'
    ),

    baselines as (
        select monitor, reference_id, column_key, slice_key, max(part_id) as part_id
        from
            (
                select monitor, reference_id, column_key, slice_key, part_id
                from committed
                where source = 'reference'
                union all
                select monitor, reference_id, column_key, slice_key, part_id
                from {{ ref("int_driftgauge__reference_parts") }}
            ) as frozen
        group by monitor, reference_id, column_key, slice_key
    ),

    needed as (
        select
            wanted.*,
            windows.clock,
            windows.window_start,
            windows.reference_id,
            windows.state,
            windows.row_count,
            -- A ledger also rests on the labels in the log, and other parts on their frozen baseline.
            case
                when wanted.kind = 'ledger' then windows.label_checksum else baselines.part_id
            end as checksum
        from wanted
        inner join windows on wanted.monitor = windows.monitor
        left join
            baselines
            on wanted.monitor = baselines.monitor
            and windows.reference_id = baselines.reference_id
            and wanted.column_key = baselines.column_key
            and wanted.slice_key = baselines.slice_key
        where windows.row_count > 0 and windows.busy_windows <= {{ driftgauge.limit("windows") }}
    )

select
    {{ driftgauge.first_part_id(1) }} + row_number() over (
        order by needed.monitor, needed.window_start, needed.part_name, needed.slice_key
    ) as part_id,
    needed.*
from needed
left join
    committed
    on needed.monitor = committed.monitor
    and committed.source = 'log'
    and needed.clock = committed.series
    and needed.window_start = committed.window_start
    and needed.part_name = committed.part_name
    and needed.slice_key = committed.slice_key
where
    needed.state <> 'unchanged'
    or committed.definition is distinct from needed.definition
    or committed.row_count <> needed.row_count
    or committed.checksum is distinct from needed.checksum
