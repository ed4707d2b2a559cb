-- Each bin's share of a window and of its baseline, and its term of the PSI.
with
    paired as (
        select
            pairings.row_id,
            pairings.source,
            pairings.value_count,
            pairings.bin_counts,
            baselines.value_count
            - case when pairings.source = 'reference' then pairings.value_count else 0 end as reference_size,
            {{ driftgauge.explode("baselines.bins") }} as bin
        from {{ ref("int_driftgauge__pairings") }} as pairings
        inner join
            {{ ref("int_driftgauge__baselines") }} as baselines
            on pairings.baseline_id = baselines.baseline_id
    ),

    counted as (
        select
            row_id,
            source,
            value_count,
            reference_size,
            bin.bin_index,
            bin.bin_kind,
            bin.bin_label,
            bin.row_count as pooled_count,
            cast({{ driftgauge.bin_count("paired", "bin") }} as bigint) as row_count
        from paired
    ),

    shares as (
        select
            *,
            {{ driftgauge.ratio("row_count", "value_count") }} as share,
            {{ driftgauge.ratio("reference_count", "reference_size") }} as reference_share
        from
            (
                select
                    *,
                    pooled_count - case when source = 'reference' then row_count else 0 end as reference_count
                from counted
            ) as own
    )

select
    row_id,
    bin_index,
    bin_kind,
    bin_label,
    row_count,
    reference_count,
    share,
    reference_share,
    {{ driftgauge.psi_term() }} as psi_term
from shares
