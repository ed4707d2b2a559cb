-- What became of the rows of each relation of labels. It reads them all, so it is a view that no build runs.
with
    parts as (select * from {{ ref("int_driftgauge__current_parts") }}),

    offered as (
        select
            parts.monitor,
            parts.source as label_source,
            sum(parts.row_count) as row_count,
            sum(parts.null_count) as null_count
        from parts
        inner join
            {{ ref("driftgauge__monitors") }} as monitors
            on parts.monitor = monitors.monitor
            and parts.series = monitors.label_column
        where parts.kind = 'labels'
        group by parts.monitor, parts.source
    ),

    predicted as (
        select distinct parts.monitor, ledger.request_id
        from {{ ref("driftgauge_store__ledger") }} as ledger
        inner join parts on ledger.part_id = parts.part_id
    ),

    held as (
        select
            monitor,
            label_source,
            count(*) as id_count,
            count(*) - count(predicted.request_id) as unmatched_count
        from {{ ref("int_driftgauge__labels") }} as labels
        left join predicted using (monitor, request_id)
        group by monitor, label_source
    )

select
    monitor,
    label_source,
    cast(row_count as bigint) as row_count,
    cast(null_count as bigint) as null_count,
    cast(greatest(row_count - null_count - coalesce(id_count, 0), 0) as bigint) as duplicate_count,
    coalesce(unmatched_count, 0) as unmatched_count
from offered
left join held using (monitor, label_source)
