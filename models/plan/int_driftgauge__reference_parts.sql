-- The parts of each reference that this build freezes.
with
    monitors as (select * from {{ ref("driftgauge__monitors") }}),
    readiness as (select * from {{ ref("int_driftgauge__readiness") }} where can_freeze),
    frozen as (select * from {{ ref("int_driftgauge__committed_parts") }} where source = 'reference'),
    relabelled as (select distinct monitor, series from {{ ref("int_driftgauge__relabelled_ledgers") }}),

    inline_labels as (
        select monitor, sum(label_checksum) as checksum
        from {{ ref("int_driftgauge__census") }}
        where source = 'reference' and window_start is not null
        group by monitor
    ),

    wanted as (
        select
            wanted.*,
            monitors.reference_id,
            readiness.has_changed,
            readiness.reference_rows as row_count,
            case when wanted.kind in ('ledger', 'estimate') then inline_labels.checksum end as checksum,
            wanted.kind = 'estimate' and relabelled.monitor is not null as is_relabelled
        from {{ ref("int_driftgauge__wanted_parts") }} as wanted
        inner join monitors on wanted.monitor = monitors.monitor
        inner join readiness on wanted.monitor = readiness.monitor
        inner join inline_labels on wanted.monitor = inline_labels.monitor
        left join
            relabelled on wanted.monitor = relabelled.monitor and monitors.reference_id = relabelled.series
        where wanted.source = 'reference'
    )

-- A frozen part is redone only from the very rows that it was frozen from.
select
    {{ driftgauge.first_part_id(0) }}
    + row_number() over (order by wanted.monitor, wanted.kind, wanted.part_name, wanted.slice_key) as part_id,
    wanted.monitor,
    wanted.reference_id,
    wanted.kind,
    wanted.part_name,
    wanted.column_name,
    wanted.column_role,
    wanted.column_key,
    wanted.slice_key,
    wanted.definition,
    wanted.row_count,
    wanted.checksum
from wanted
left join
    frozen
    on wanted.monitor = frozen.monitor
    and wanted.reference_id = frozen.series
    and wanted.part_name = frozen.part_name
    and wanted.slice_key = frozen.slice_key
where
    frozen.part_id is null
    or (
        not wanted.has_changed
        and (
            wanted.definition <> frozen.definition
            or wanted.checksum <> frozen.checksum
            or wanted.is_relabelled
        )
    )
