-- The parts that are read from users' tables. Columns that need the same windows share a scan.
{% set shared = "part_id, monitor, reference_id, kind, part_name, column_name, column_role, column_key, slice_key, definition, row_count, checksum" %}
{% set keys = "monitor, source, reference_id, kind, slice_key, is_recent" %}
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
        -- Old windows are scanned apart, so that one late row does not widen the daily scan.
        select {{ shared }}, 'log', clock, window_start, state in ('new', 'lookback')
        from {{ ref("int_driftgauge__log_parts") }}
    ),

    spans as (
        select
            {{ keys }},
            part_name,
            max(column_key) as column_key,
            min(window_start) as first_start,
            max(window_start) as last_start
        from parts
        group by {{ keys }}, part_name
    ),

    -- A scan's query is planned again for each tile, at a cost that grows with its columns.
    batches as (
        select
            *,
            floor(
                (
                    row_number() over (
                        partition by {{ keys }}, first_start, last_start order by column_key, part_name
                    )
                    - 1
                )
                / case when kind = 'categorical' then 25 else 50 end
            ) as batch_number
        from spans
    ),

    scans as (
        select *, dense_rank() over (order by {{ keys }}, first_start, last_start, batch_number) as scan_id
        from batches
    )

select parts.*, scans.scan_id
from parts
inner join scans using ({{ keys }}, part_name)
