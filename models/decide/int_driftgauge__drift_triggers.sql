-- The classic criterion for retraining, in each window: two features, or the score, have drifted.
with
    drift as (
        select
            monitor,
            window_start,
            count(case when rule = 'feature_drift' and is_breach then 1 end) as drifted_count,
            count(case when rule = 'feature_drift' then 1 end) as feature_count,
            count(case when rule = 'feature_drift' and is_breach then 1 end) >= 2
            or bool_or(rule = 'prediction_drift' and is_breach) as drift_trigger
        from {{ ref("driftgauge__signals") }}
        where slice_key = 'all' and rule in ('feature_drift', 'prediction_drift')
        group by monitor, window_start
    )

select *, drift_trigger and lag(drift_trigger) over (partition by monitor order by window_start) as has_lasted
from drift
