-- Every value of a reference's categorical columns. The 20 commonest get a bin each, and the rest share one.
with
    parts as (
        select *
        from {{ ref("int_driftgauge__scanned_parts") }}
        where source = 'reference' and slice_key = 'all'
    ),

    counts as (
        select
            parts.part_id,
            parts.reference_id,
            parts.column_key,
            scan.value,
            sum(scan.row_count) as row_count,
            count(*) as window_count,
            min(min(scan.window_start)) over (partition by parts.part_id)
            < max(max(scan.window_start)) over (partition by parts.part_id) as has_windows
        from {{ ref("int_driftgauge__category_scan") }} as scan
        inner join parts on scan.scan_id = parts.scan_id and scan.column_key = parts.column_key
        where scan.value is not null
        group by parts.part_id, parts.reference_id, parts.column_key, scan.value
    )

select
    part_id,
    reference_id,
    column_key,
    value,
    least(row_number() over (partition by part_id order by row_count desc, value) - 1, 20) as bin_index,
    -- Values that the rest of the reference would not have known give the usual rate of new ones.
    case when has_windows then window_count = 1 else row_count = 1 end as is_novel
from counts
