with
    measurements as ({{ driftgauge.current("driftgauge_store__measurements") }}),
    rules as (select monitor, threshold from {{ ref("driftgauge__rules") }} where rule = 'feature_drift')

select
    monitor,
    window_start,
    slice_key,
    slice_value,
    column_name,
    column_kind,
    value_count as row_count,
    psi,
    {{ driftgauge.drift_level("psi", "threshold") }} as drift_level,
    psi_noise_floor,
    jsd,
    ks,
    ks_p_value,
    wasserstein,
    chi_square,
    chi_square_p_value,
    mean,
    stddev,
    reference_mean,
    reference_stddev
from measurements
inner join rules using (monitor)
where column_role = 'feature'
