-- Why the task metric fell, for each of its episodes, judged on the windows that opened it.
with
    episodes as (select * from {{ ref("int_driftgauge__episodes") }}),
    harms as (select * from episodes where rule = 'task_metric'),

    evidence as (
        select
            harms.monitor,
            harms.opened_window_start,
            max(metrics.task) as task,
            avg(
                case
                    when metrics.is_task_metric
                    then {{ driftgauge.loss("metrics.metric", "metrics.value", "metrics.reference_value") }}
                end
            ) as loss,
            avg(
                case
                    when metrics.is_task_metric
                    then
                        {{ driftgauge.loss("metrics.metric", "metrics.estimated_value", "metrics.reference_value") }}
                end
            ) as foreseen_loss,
            avg(
                case
                    when metrics.metric = 'auc'
                    then metrics.reference_value - metrics.value - greatest(0.02, 1.5 * metrics.noise)
                end
            )
            > 0 as ranks_worse,
            avg(case when metrics.metric = 'bias' then abs(metrics.value - metrics.reference_value) end)
            > avg(case when metrics.metric = 'mae' then metrics.value - metrics.reference_value end)
            / 2 as is_biased,
            {{ driftgauge.ratio(
                "avg(case when metrics.metric = 'mean_score' then metrics.value - metrics.reference_value end)",
                "avg(case when metrics.metric = 'base_rate' then metrics.value - metrics.reference_value end)"
            ) }}
            between 0.5 and 2
            and max(metrics.task) = 'regression' as follows_labels
        from harms
        inner join
            {{ ref("int_driftgauge__judged_metrics") }} as metrics
            on harms.monitor = metrics.monitor
            and harms.slice_key = metrics.slice_key
            and harms.slice_value = metrics.slice_value
            and metrics.window_start between harms.first_window_start and harms.opened_window_start
        group by harms.monitor, harms.opened_window_start
    ),

    extrapolation as (
        select
            harms.monitor, harms.opened_window_start, max(quality.out_of_range_rate) > 0.05 as has_left_range
        from harms
        inner join
            {{ ref("driftgauge__data_quality") }} as quality
            on harms.monitor = quality.monitor
            and harms.opened_window_start = quality.window_start
            and quality.slice_key = 'all'
        inner join
            episodes as drifts
            on quality.monitor = drifts.monitor
            and quality.column_name = drifts.subject
            and drifts.rule = 'feature_drift'
            and harms.opened_window_start
            between drifts.first_window_start and drifts.last_breach_window_start
        group by harms.monitor, harms.opened_window_start
    ),

    company as (
        select
            harms.monitor,
            harms.opened_window_start,
            bool_or(others.rule = 'label_drift') as has_label_drift,
            bool_or(others.rule in {{ driftgauge.input_drift_rules() }}) as has_input_drift
        from harms
        inner join
            episodes as others
            on harms.monitor = others.monitor
            and others.first_window_start <= harms.opened_window_start
            and others.last_breach_window_start >= harms.first_window_start
        group by harms.monitor, harms.opened_window_start
    )

select
    monitor,
    opened_window_start,
    case
        -- A change in the mix of classes leaves the ranking as good as it was.
        when has_label_drift and not coalesce(ranks_worse, task = 'regression')
        then 'label_drift'
        -- The estimate sees harm from inputs and is blind to concept drift.
        when foreseen_loss > loss / 2 and loss > 0
        then 'data_drift'
        when foreseen_loss is not null and loss > 0
        then 'concept_drift'
        -- With no estimate, what else moved at the time is all that there is to go by.
        -- Inputs in the known range push errors one way only if the predictions move with the labels.
        when has_input_drift and (has_left_range or follows_labels or not coalesce(is_biased, false))
        then 'data_drift'
        when has_label_drift and task = 'regression'
        then 'label_drift'
        when loss > 0 or loss is null
        then 'concept_drift'
        else 'none'
    end as diagnosis
from evidence
inner join company using (monitor, opened_window_start)
left join extrapolation using (monitor, opened_window_start)
