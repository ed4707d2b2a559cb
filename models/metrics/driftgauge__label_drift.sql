with
    scored as (select * from {{ ref("int_driftgauge__scored") }}),

    mean_scores as (
        select monitor, window_start, slice_key, slice_value, class, value as mean_score
        from scored
        where metric = 'mean_score'
    )

select
    monitor,
    window_start,
    slice_key,
    slice_value,
    class,
    value as rate,
    lower_bound,
    upper_bound,
    reference_value as reference_rate,
    mean_score,
    labelled_count,
    is_provisional
from scored
left join mean_scores using (monitor, window_start, slice_key, slice_value, class)
where metric = 'base_rate'
