-- For each window, the first verdict that holds, with its cause and the numbers behind it.
with
    windows as (select * from {{ ref("driftgauge__windows") }}),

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
    ),

    lasting_drift as (
        select
            *,
            drift_trigger
            and lag(drift_trigger) over (partition by monitor order by window_start) as has_lasted
        from drift
    ),

    bad_releases as (
        select serving.monitor, serving.window_start, min(releases.reason) as reason
        from {{ ref("int_driftgauge__releases") }} as releases
        inner join
            {{ ref("driftgauge__service_health") }} as serving
            on releases.monitor = serving.monitor
            and releases.version = serving.slice_value
            and serving.slice_key = 'model_version'
            and serving.window_start >= releases.window_start
            and coalesce(serving.window_start < releases.next_window_start, true)
        where releases.is_bad
        group by serving.monitor, serving.window_start
    ),

    open_episodes as (
        select
            windows.monitor,
            windows.window_start,
            episodes.rule,
            episodes.subject,
            episodes.opened_window_start,
            episodes.known_change,
            -- Harm calls for nothing more once the model has been retrained, or the version that did it
            -- withdrawn.
            (
                last_breach.reference_id = windows.reference_id
                or last_breach.window_start >= windows.window_start
            )
            and bad_releases.monitor is null as is_current,
            {{ driftgauge.sentence("{coalesce(readings.finding, episodes.finding)}, since {episodes.first_window_start:d}.") }}
            as reason
        from windows
        inner join
            {{ ref("int_driftgauge__episodes") }} as episodes
            on windows.monitor = episodes.monitor
            and windows.window_start >= episodes.opened_window_start
            and coalesce(windows.window_start < episodes.resolved_window_start, true)
        left join
            windows as last_breach
            on episodes.monitor = last_breach.monitor
            and episodes.last_breach_window_start = last_breach.window_start
        left join
            bad_releases
            on episodes.monitor = bad_releases.monitor
            and episodes.last_breach_window_start = bad_releases.window_start
        left join
            {{ ref("int_driftgauge__readings") }} as readings
            on windows.monitor = readings.monitor
            and windows.window_start = readings.window_start
            and episodes.rule = readings.rule
            and episodes.subject = readings.subject
    ),

    -- Every ground for a verdict, with its precedence: the lowest number wins.
    grounds as (
        select
            open_episodes.monitor,
            open_episodes.window_start,
            case
                when rule in {{ driftgauge.pipeline_rules() }} and known_change is null
                then 10
                when rule = 'task_metric' and is_current
                then 40
                when known_change is not null
                then 41
                when rule in ('latency', 'error_rate')
                then 50
                when rule = 'label_drift'
                then 60
                when rule in {{ driftgauge.input_drift_rules() }} or rule = 'gradual_drift'
                then 61
                when rule = 'prediction_drift'
                then 62
                when rule = 'estimated_metric'
                then 63
                else 64
            end as precedence,
            causes.diagnosis,
            open_episodes.rule,
            case
                when known_change is null then reason else 'As announced (' || known_change || '), ' || reason
            end as reason
        from open_episodes
        left join
            {{ ref("int_driftgauge__harm_causes") }} as causes
            on open_episodes.monitor = causes.monitor
            and open_episodes.opened_window_start = causes.opened_window_start
            and open_episodes.rule = 'task_metric'
            and open_episodes.is_current

        union all
        select
            monitor,
            window_start,
            20,
            null,
            null,
            case
                when is_closed
                then
                    {{ driftgauge.sentence("The window has {row_count} rows, and " ~ driftgauge.limit("fewest_rows") ~ " are needed.") }}
                else {{ driftgauge.sentence("The window is still open, with {row_count} rows so far.") }}
            end
        from windows
        where not can_be_judged

        union all
        select monitor, window_start, 30, null, null, reason
        from bad_releases

        union all
        select monitor, window_start, 43, null, null, reason
        from {{ ref("int_driftgauge__label_growth") }}

        union all
        select
            monitor,
            window_start,
            42,
            case when drifted_count > 0 then 'data_drift' end,
            null,
            case
                when drifted_count >= 2
                then {{ driftgauge.sentence("{drifted_count} of {feature_count} features have drifted") }}
                else
                    {{ driftgauge.sentence("The score has drifted, with {drifted_count} of {feature_count} features,") }}
            end
            || ' for two windows in a row.'
        from lasting_drift
        inner join {{ ref("driftgauge__monitors") }} as monitors using (monitor)
        where has_lasted and monitors.retrain_on_drift

        union all
        select
            monitor,
            window_start,
            70,
            null,
            null,
            {{ driftgauge.sentence("No incident is open, on {row_count} rows.") }}
        from windows
    ),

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
