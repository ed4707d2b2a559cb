with
    bins as ({{ driftgauge.current("driftgauge_store__reference_bins") }}),
    counts as ({{ driftgauge.current("driftgauge_store__reference_counts") }}),

    -- A column whose definition changed has been frozen twice, and may since have changed back.
    newest as (
        select
            coalesce(
                max(case when watched.column_key is not null then bins.part_id end), max(bins.part_id)
            ) as part_id
        from bins
        left join
            {{ ref("driftgauge__columns") }} as watched
            on bins.monitor = watched.monitor
            and bins.column_key = watched.column_key
        group by bins.monitor, bins.reference_id, bins.column_name
    )

select
    bins.monitor,
    bins.reference_id,
    bins.column_name,
    bins.bin_index,
    bins.bin_kind,
    bins.bin_label,
    bins.lower_bound,
    bins.upper_bound,
    cast(sum({{ driftgauge.bin_count("counts", "bins") }}) as bigint) as row_count,
    {{ driftgauge.ratio("sum(" ~ driftgauge.bin_count("counts", "bins") ~ ")", "sum(counts.value_count)") }}
    as share
from bins
inner join newest on bins.part_id = newest.part_id
inner join counts on bins.part_id = counts.part_id
group by
    bins.monitor,
    bins.reference_id,
    bins.column_name,
    bins.bin_index,
    bins.bin_kind,
    bins.bin_label,
    bins.lower_bound,
    bins.upper_bound
