-- Each monitor as it stands now: one verdict, why, and what to do.
with
    verdicts as (
        select verdicts.*, windows.is_closed
        from {{ ref("driftgauge__verdicts") }} as verdicts
        inner join {{ ref("driftgauge__windows") }} as windows using (monitor, window_start)
    ),

    -- A window too young or too small to judge does not clear what stood before it.
    standing as (
        select
            *,
            row_number() over (
                partition by monitor
                order by
                    case when verdict <> 'not_enough_data' then window_start end desc nulls last,
                    window_start desc
            ) as place,
            max(window_start) over (partition by monitor) as latest_window_start,
            max(case when is_closed then window_start end) over (partition by monitor) as latest_closed_start,
            max_by(reason, case when is_closed then window_start end) over (
                partition by monitor
            ) as latest_closed_reason
        from verdicts
    ),

    incidents as (
        select
            monitor,
            count(case when severity = 'page' then 1 end) as open_pages,
            count(case when severity = 'ticket' then 1 end) as open_tickets,
            min_by(summary, severity || incident_id) as summary,
            min_by(action, severity || incident_id) as action
        from {{ ref("driftgauge__incidents") }}
        where resolved_window_start is null
        group by monitor
    ),

    problems as (
        select
            monitor,
            count(case when severity = 'error' then 1 end) as error_count,
            {{ driftgauge.join_text("upper(left(message, 1)) || substr(message, 2)", "severity || message", " ") }}
            as notes
        from {{ ref("driftgauge__problems") }}
        group by monitor
    ),

    weighed as (
        select
            monitors.monitor,
            monitors.is_configured,
            standing.latest_window_start,
            standing.window_start as verdict_window_start,
            case
                when problems.error_count > 0
                then 'fix_pipeline'
                when standing.verdict is null
                then 'not_enough_data'
                when standing.verdict <> 'healthy'
                then standing.verdict
                when incidents.monitor is not null
                then 'watch'
                when standing.window_start < standing.latest_closed_start
                then 'not_enough_data'
                else 'healthy'
            end as verdict,
            case
                when problems.error_count > 0 then 'pipeline_bug' else coalesce(standing.diagnosis, 'none')
            end as diagnosis,
            coalesce(incidents.open_pages, 0) as open_pages,
            coalesce(incidents.open_tickets, 0) as open_tickets,
            case
                when problems.error_count > 0
                then null
                when standing.verdict = 'healthy'
                then coalesce(incidents.summary, standing.latest_closed_reason)
                else standing.reason
            end as reason,
            coalesce(rules.action, incidents.action) as runbook,
            problems.notes,
            coalesce(problems.error_count, 0) as error_count
        from {{ ref("driftgauge__monitors") }} as monitors
        left join standing on monitors.monitor = standing.monitor and standing.place = 1
        left join
            {{ ref("driftgauge__rules") }} as rules
            on monitors.monitor = rules.monitor
            and standing.rule = rules.rule
        left join incidents on monitors.monitor = incidents.monitor
        left join problems on monitors.monitor = problems.monitor
    )

select
    monitor,
    latest_window_start,
    verdict,
    diagnosis,
    open_pages,
    open_tickets,
    coalesce(nullif(concat_ws(' ', reason, notes), ''), 'Nothing has been measured yet.') as summary,
    case
        when error_count > 0
        then 'Fix what the build could not read, and build again.'
        when verdict in ('fix_pipeline', 'fix_serving', 'watch')
        then runbook
        when verdict = 'roll_back'
        then 'Send the traffic back to the version before, then find what changed between the two.'
        when verdict = 'retrain'
        then 'Retrain on recent data, put the candidate through the gate, then adopt a new reference.'
        when verdict = 'not_enough_data'
        then 'Wait for more rows, or set a longer `window`.'
        else 'Nothing to do.'
    end as action,
    verdict_window_start,
    notes,
    error_count,
    is_configured
from weighed
