with
    measurements as ({{ driftgauge.current("driftgauge_store__measurements") }}),
    rules as (select monitor, threshold from {{ ref("driftgauge__rules") }} where rule = 'prediction_drift'),

    positives as (
        select
            monitor,
            window_start,
            slice_key,
            slice_value,
            mean as positive_rate,
            reference_mean as reference_positive_rate
        from measurements
        where column_role = 'positive'
    )

select
    monitor,
    window_start,
    slice_key,
    slice_value,
    column_name as output_name,
    value_count as row_count,
    mean,
    stddev,
    reference_mean,
    p10,
    p50,
    p90,
    psi,
    {{ driftgauge.drift_level("psi", "threshold") }} as drift_level,
    psi_noise_floor,
    jsd,
    ks,
    ks_p_value,
    wasserstein,
    positive_rate,
    reference_positive_rate
from measurements
inner join rules using (monitor)
left join positives using (monitor, window_start, slice_key, slice_value)
where column_role = 'output'
