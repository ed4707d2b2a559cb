-- The stored ledger parts that have a prediction whose label no finished build has yet counted.
with
    parts as (select * from {{ ref("int_driftgauge__committed_parts") }}),

    counted as (
        select monitor, source, max(build_id) as build_id
        from parts
        where kind = 'labels'
        group by monitor, source
    ),

    uncounted as (
        select labels.monitor, labels.request_id
        from {{ ref("driftgauge_store__labels") }} as labels
        left join counted on labels.monitor = counted.monitor and labels.label_source = counted.source
        where labels.build_id > coalesce(counted.build_id, 0)
    ),

    touched as (
        select distinct ledger.part_id, uncounted.monitor
        from {{ driftgauge.stored("driftgauge_store__ledger") }} as ledger
        inner join uncounted on ledger.request_id = uncounted.request_id
    )

select parts.part_id, parts.monitor, parts.source, parts.series
from parts
inner join touched on parts.part_id = touched.part_id and parts.monitor = touched.monitor
