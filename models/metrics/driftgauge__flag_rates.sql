with measurements as ({{ driftgauge.current("driftgauge_store__measurements") }})

select
    monitor,
    window_start,
    slice_key,
    slice_value,
    column_name,
    column_role,
    row_count,
    {{ driftgauge.flag_rate() }} as rate,
    {{ driftgauge.flag_rate("reference_") }} as reference_rate
from measurements
where column_role in ('flag', 'proxy')
