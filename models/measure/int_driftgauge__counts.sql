-- What this build's scans found, in one shape: a row for each column, window and slice.
{% set keys = "scan_id, window_start, slice_value, column_key, row_count, value_count" %}
with
    parts as (select * from {{ ref("int_driftgauge__scanned_parts") }}),

    scanned as (
        select
            {{ keys }},
            row_count - present_count as null_count,
            out_of_range_count,
            mean,
            stddev,
            quantiles,
            counts_below as bin_counts,
            null as unseen_count,
            null as top_unseen_values,
            null as top_unseen_value,
            null as top_unseen_count
        from {{ ref("int_driftgauge__numeric_scan") }}
        union all
        select
            {{ keys }},
            row_count - value_count,
            null,
            null,
            null,
            null,
            bin_counts,
            unseen_count,
            top_unseen_values,
            top_unseen_value,
            top_unseen_count
        from {{ ref("int_driftgauge__category_counts") }}
    ),

    sourced as (
        select
            scanned.*,
            case
                when scans.source = 'log' then scanned.window_start else {{ driftgauge.undated() }}
            end as part_window
        from scanned
        inner join {{ ref("int_driftgauge__allowed_scans") }} as scans on scanned.scan_id = scans.scan_id
    )

select
    parts.part_id,
    parts.monitor,
    parts.source,
    parts.reference_id,
    sourced.window_start,
    parts.slice_key,
    sourced.slice_value,
    parts.column_name,
    parts.column_role,
    parts.kind as column_kind,
    parts.column_key,
    cast(sourced.row_count as bigint) as row_count,
    cast(sourced.null_count as bigint) as null_count,
    cast(sourced.value_count as bigint) as value_count,
    sourced.out_of_range_count,
    cast(sourced.unseen_count as bigint) as unseen_count,
    sourced.top_unseen_values,
    sourced.top_unseen_value,
    sourced.top_unseen_count,
    sourced.mean,
    sourced.stddev,
    sourced.quantiles,
    sourced.bin_counts,
    distances.ks,
    distances.ks_p_value,
    distances.wasserstein,
    distances.repeated_value,
    distances.repeated_share,
    distances.reference_repeated_share,
    distances.is_sentinel,
    distances.scale_factor,
    distances.scaled_share
from sourced
inner join
    parts
    on sourced.scan_id = parts.scan_id
    and sourced.column_key = parts.column_key
    and sourced.part_window = parts.window_start
left join
    {{ ref("int_driftgauge__distances") }} as distances
    on sourced.scan_id = distances.scan_id
    and sourced.column_key = distances.column_key
    and sourced.window_start = distances.window_start
