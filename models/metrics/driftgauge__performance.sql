with
    scored as (
        select * from {{ ref("int_driftgauge__scored") }} where metric not in ('base_rate', 'mean_score')
    ),

    estimates as (
        select monitor, window_start, slice_key, slice_value, metric, class, value as estimated_value
        from ({{ driftgauge.current("driftgauge_store__estimates") }}) as stored
    )

select
    monitor,
    window_start,
    slice_key,
    slice_value,
    metric,
    class,
    value,
    lower_bound,
    upper_bound,
    reference_value,
    estimated_value,
    labelled_count,
    {{ driftgauge.ratio("labelled_count", "row_count") }} as label_coverage,
    is_provisional,
    label_source
from scored
left join estimates using (monitor, window_start, slice_key, slice_value, metric, class)
