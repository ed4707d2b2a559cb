{# Fails if the column's PSI against the monitor's reference is past the threshold and beyond sampling noise. #}
{% test no_drift(model, column_name, monitor, threshold=none) %}
    {{ driftgauge.against_reference(model, column_name, monitor, "feature_drift", threshold) }},

    shares as (
        select
            totals.value_count,
            baseline.value_count as reference_size,
            {{ driftgauge.ratio("counts.row_count", "totals.value_count") }} as share,
            {{ driftgauge.ratio("counts.reference_count", "baseline.value_count") }} as reference_share
        from counts
        cross join totals
        cross join baseline
    ),

    drift as (
        select
            sum({{ driftgauge.psi_term() }}) as psi,
            {{ driftgauge.sampling_psi("count(case when share + reference_share > 0 then 1 end)", "max(value_count)", "max(reference_size)", 3) }}
            as noise
        from shares
    )

    select drift.psi, baseline.threshold
    from drift
    cross join baseline
    where baseline.baseline_id is null or drift.psi > greatest(baseline.threshold, drift.noise)
{% endtest %}
