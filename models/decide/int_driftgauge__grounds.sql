-- Every ground for a verdict in each window. The lowest precedence wins, and its tens give the verdict.
with
    windows as (select * from {{ ref("driftgauge__windows") }}),

    episodes as (select * from {{ ref("int_driftgauge__episodes") }}),
    lasting_drift as (select * from {{ ref("int_driftgauge__drift_triggers") }}),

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

    harm_from_bugs as (
        select distinct harms.monitor, harms.rule, harms.opened_window_start
        from episodes as harms
        inner join
            episodes as bugs
            on harms.monitor = bugs.monitor
            and harms.first_window_start >= bugs.first_window_start
            and harms.last_breach_window_start <= bugs.last_breach_window_start
        where
            harms.rule = 'task_metric'
            and bugs.rule in {{ driftgauge.pipeline_rules() }}
            and bugs.known_change is null
    ),

    open_episodes as (
        select
            windows.monitor,
            windows.window_start,
            episodes.rule,
            episodes.subject,
            episodes.opened_window_start,
            episodes.known_change,
            -- Harm calls for nothing more after retraining, or once its bug or version is gone.
            (
                last_breach.reference_id = windows.reference_id
                or last_breach.window_start >= windows.window_start
            )
            and bad_releases.monitor is null
            and harm_from_bugs.monitor is null as is_current,
            coalesce(
                {{ driftgauge.sentence("{readings.finding}, since {episodes.first_window_start:d}.") }},
                {{ driftgauge.sentence("{episodes.finding}, as of {episodes.opened_window_start:d}, and that has not yet cleared.") }}
            ) || case
                when harm_from_bugs.monitor is null then '' else ' That was during a pipeline bug.'
            end as reason
        from windows
        inner join
            episodes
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
            harm_from_bugs
            on episodes.monitor = harm_from_bugs.monitor
            and episodes.rule = harm_from_bugs.rule
            and episodes.opened_window_start = harm_from_bugs.opened_window_start
        left join
            {{ ref("int_driftgauge__readings") }} as readings
            on windows.monitor = readings.monitor
            and windows.window_start = readings.window_start
            and episodes.rule = readings.rule
            and episodes.subject = readings.subject
    )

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
        when drifted_count = 1
        then 'The score and one feature have drifted'
        else 'The score, though no feature, has drifted'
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
