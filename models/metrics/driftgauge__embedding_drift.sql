with drift as ({{ driftgauge.current("driftgauge_store__vector_drift") }})

select
    monitor,
    window_start,
    slice_key,
    slice_value,
    column_name,
    row_count,
    mmd,
    mmd_p_value,
    sigma,
    mean_cosine_distance,
    reference_mean_cosine_distance,
    share_beyond_p99,
    {{ driftgauge.ratio("row_count - value_count", "row_count") }} as invalid_rate,
    dimensions as reference_dimensions,
    wrong_length_count,
    commonest_wrong_length
from drift
where source = 'log'
