-- The parts that are read from users' tables, grouped into scans. Columns that need the same windows share
-- a scan.
{% set shared = "part_id, monitor, reference_id, kind, part_name, column_name, column_role, column_key, slice_key, definition, row_count, checksum" %}
with
    parts as (
        select
            {{ shared }},
            'reference' as source,
            reference_id as series,
            {{ driftgauge.undated() }} as window_start,
            true as is_recent
        from {{ ref("int_driftgauge__reference_parts") }}
        union all
        -- Old windows are scanned apart, so that one late row does not widen the daily scan to all that
        -- lies between.
        select {{ shared }}, 'log', clock, window_start, state in ('new', 'lookback')
        from {{ ref("int_driftgauge__log_parts") }}
    ),

    spans as (
        select
            monitor,
            source,
            reference_id,
            kind,
            slice_key,
            is_recent,
            part_name,
            dense_rank() over (
                order by
                    monitor,
                    source,
                    reference_id,
                    kind,
                    slice_key,
                    is_recent,
                    min(window_start),
                    max(window_start)
            ) as scan_id
        from parts
        group by monitor, source, reference_id, kind, slice_key, is_recent, part_name
    )

select parts.*, spans.scan_id
from parts
inner join spans using (monitor, source, reference_id, kind, slice_key, is_recent, part_name)
