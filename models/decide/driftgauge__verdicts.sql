-- For each window, the first verdict that holds, with its cause and the numbers behind it.
with
    grounds as (select * from {{ ref("int_driftgauge__grounds") }}),
    drift as (select * from {{ ref("int_driftgauge__drift_triggers") }}),

    ranked as (
        select *, row_number() over (partition by monitor, window_start order by precedence, reason) as place
        from grounds
    )

select
    monitor,
    window_start,
    case
        when precedence < 20
        then 'fix_pipeline'
        when precedence < 30
        then 'not_enough_data'
        when precedence < 40
        then 'roll_back'
        when precedence < 50
        then 'retrain'
        when precedence < 60
        then 'fix_serving'
        when precedence < 70
        then 'watch'
        else 'healthy'
    end as verdict,
    case
        when precedence = 10
        then 'pipeline_bug'
        when precedence = 30
        then 'bad_release'
        when precedence = 50
        then 'serving_fault'
        when precedence in (41, 61, 63)
        then 'data_drift'
        when precedence = 60
        then 'label_drift'
        when precedence = 62
        then 'prediction_drift'
        else coalesce(ranked.diagnosis, 'none')
    end as diagnosis,
    coalesce(drift.drift_trigger, false) as drift_trigger,
    {{ driftgauge.ratio("drift.drifted_count", "drift.feature_count") }} as drifted_share,
    ranked.reason,
    ranked.rule
from ranked
left join drift using (monitor, window_start)
where ranked.place = 1
