-- The category scan, reduced to counts by bin and the few most frequent unseen values.
with
    categories as ({{ driftgauge.pending("driftgauge_store__reference_categories") }}),
    unseen_bins as ({{ driftgauge.pending("driftgauge_store__reference_bins") }} and bin_kind = 'unseen'),
    scans as (select scan_id, source, reference_id from {{ ref("int_driftgauge__allowed_scans") }}),

    placed as (
        select
            scan.*,
            scans.source,
            unseen_bins.bin_index is not null as has_bins,
            case
                when scan.value is not null then coalesce(categories.bin_index, unseen_bins.bin_index)
            end as bin_index,
            scan.value is not null
            and categories.value is null
            and unseen_bins.bin_index is not null as is_unseen,
            categories.is_novel
        from {{ ref("int_driftgauge__category_scan") }} as scan
        inner join scans on scan.scan_id = scans.scan_id
        left join
            unseen_bins
            on scans.reference_id = unseen_bins.reference_id
            and scan.column_key = unseen_bins.column_key
        left join
            categories
            on scans.reference_id = categories.reference_id
            and scan.column_key = categories.column_key
            and scan.value = categories.value
    ),

    by_bin as (
        select
            scan_id,
            window_start,
            slice_value,
            column_key,
            has_bins,
            bin_index,
            sum(row_count) as row_count,
            sum(case when value is not null then row_count else 0 end) as value_count,
            sum(
                case when is_unseen or (source = 'reference' and is_novel) then row_count else 0 end
            ) as unseen_count
        from placed
        group by scan_id, window_start, slice_value, column_key, has_bins, bin_index
    ),

    {% set bin_counts = [] %}
    {% for index in range(22) %}
        {% do bin_counts.append("cast(sum(case when bin_index = " ~ index ~ " then row_count else 0 end) as bigint)") %}
    {% endfor %}
    totals as (
        select
            scan_id,
            window_start,
            slice_value,
            column_key,
            sum(row_count) as row_count,
            sum(value_count) as value_count,
            case when has_bins then sum(unseen_count) end as unseen_count,
            {{ driftgauge.array(bin_counts) }} as bin_counts
        from by_bin
        group by scan_id, window_start, slice_value, column_key, has_bins
    ),

    unseen as (
        select
            *,
            row_number() over (
                partition by scan_id, window_start, slice_value, column_key order by row_count desc, value
            ) as place
        from placed
        where is_unseen
    ),

    top_unseen as (
        select
            scan_id,
            window_start,
            slice_value,
            column_key,
            {{ driftgauge.join_text("'\"' || left(value, 200) || '\" (' || cast(row_count as string) || ')'", "place", ", ") }}
            as top_unseen_values,
            min_by(left(value, 200), place) as top_unseen_value,
            max(row_count) as top_unseen_count
        from unseen
        where place <= 5
        group by scan_id, window_start, slice_value, column_key
    )

select *
from totals
left join top_unseen using (scan_id, window_start, slice_value, column_key)
