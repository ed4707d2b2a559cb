with measurements as ({{ driftgauge.current("driftgauge_store__measurements") }})

select
    monitor,
    window_start,
    slice_key,
    slice_value,
    column_name,
    row_count,
    {{ driftgauge.ratio("null_count", "row_count") }} as null_rate,
    {{ driftgauge.ratio("reference_null_count", "reference_row_count") }} as reference_null_rate,
    {{ driftgauge.ratio("row_count - null_count - value_count", "row_count") }} as invalid_rate,
    {{ driftgauge.ratio("out_of_range_count", "row_count") }} as out_of_range_rate,
    {{ driftgauge.ratio("unseen_count", "row_count") }} as unseen_rate,
    {{ driftgauge.ratio("reference_unseen_count", "reference_row_count") }} as reference_unseen_rate,
    top_unseen_values
from measurements
where column_role in ('feature', 'output')
