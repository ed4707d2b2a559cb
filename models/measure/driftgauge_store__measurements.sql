-- All that is known of a column in a window and slice, with its baseline's figures, so that it stands alone.
select
    counts.part_id,
    counts.monitor,
    counts.reference_id,
    counts.window_start,
    counts.slice_key,
    counts.slice_value,
    counts.column_name,
    counts.column_role,
    counts.column_kind,
    counts.column_key,
    counts.row_count,
    counts.null_count,
    counts.value_count,
    counts.out_of_range_count,
    counts.unseen_count,
    counts.top_unseen_values,
    counts.top_unseen_value,
    counts.top_unseen_count,
    counts.mean,
    counts.stddev,
    {% for name in ["p10", "p50", "p90", "p99"] %}
        {{ driftgauge.element("counts.quantiles", loop.index) }} as {{ name }},
    {% endfor %}
    case when counts.column_role = 'latency' then counts.quantiles end as tail_quantiles,
    baselines.slice_key = counts.slice_key as has_own_baseline,
    baselines.row_count as reference_row_count,
    baselines.null_count as reference_null_count,
    baselines.value_count as reference_value_count,
    baselines.unseen_count as reference_unseen_count,
    baselines.mean as reference_mean,
    baselines.stddev as reference_stddev,
    psi.psi,
    psi.psi_noise_floor,
    psi.pooled_psi,
    psi.bin_count,
    psi.gained_bin,
    psi.gained_share,
    psi.gained_reference_share,
    psi.lost_bin,
    psi.lost_share,
    psi.lost_reference_share,
    divergences.jsd,
    divergences.chi_square,
    divergences.chi_square_p_value,
    counts.ks,
    counts.ks_p_value,
    counts.wasserstein,
    counts.repeated_value,
    counts.repeated_share,
    counts.reference_repeated_share,
    counts.is_sentinel,
    counts.scale_factor,
    counts.scaled_share
from {{ ref("int_driftgauge__counts") }} as counts
inner join
    {{ ref("int_driftgauge__pairings") }} as pairings
    on counts.part_id = pairings.part_id
    and counts.slice_value = pairings.slice_value
    and pairings.source = 'log'
left join {{ ref("int_driftgauge__baselines") }} as baselines on pairings.baseline_id = baselines.baseline_id
left join {{ ref("int_driftgauge__psi") }} as psi on pairings.row_id = psi.row_id
left join {{ ref("int_driftgauge__divergences") }} as divergences on pairings.row_id = divergences.row_id
where counts.source = 'log'
