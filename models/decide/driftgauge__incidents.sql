-- One incident for each problem: its recurrences are one, and so are columns that break in the same window.
{% set problem = "monitor, rule, subject, recurrence" %}
{% set incident = "monitor, rule, incident_start, lead_subject" %}
with
    signals as (select * from {{ ref("driftgauge__signals") }} where is_breach),

    problems as (
        select
            *,
            min(first_window_start) over (partition by {{ problem }}) as incident_start,
            min_by(value, first_window_start) over (partition by {{ problem }}) as opening_value,
            first_window_start = min(first_window_start) over (partition by {{ problem }}) as is_first
        from {{ ref("int_driftgauge__recurrences") }}
    ),

    -- Two features may well drift at once for two reasons. Three seldom do.
    grouped as (
        select
            *,
            case
                when
                    count(case when is_first then 1 end) over together
                    >= case when rule like '%_drift' then 3 else 2 end
                then
                    first_value(subject) over (
                        partition by monitor, rule, incident_start
                        order by round(opening_value, 9) desc, subject
                    )
                else subject
            end as lead_subject
        from problems
        window together as (partition by monitor, rule, incident_start)
    ),

    spans as (
        select
            {{ incident }},
            min(opened_window_start) as opened_window_start,
            max(last_breach_window_start) as last_breach_window_start,
            case
                when count(resolved_window_start) = count(*) then max(resolved_window_start)
            end as resolved_window_start,
            count(case when subject = lead_subject then 1 end) as times_opened,
            count(known_change) = count(*) as is_explained
        from grouped
        group by {{ incident }}
    ),

    -- The incident is told by an episode that is still open, or else by its first.
    told as (
        select
            *,
            row_number() over (
                partition by {{ incident }}
                order by
                    resolved_window_start is null desc,
                    subject = lead_subject desc,
                    first_window_start,
                    subject
            ) as place
        from grouped
    ),

    companions as (
        select {{ incident }}, {{ driftgauge.list_of_names("subject") }} as names
        from
            (
                select *, row_number() over (partition by {{ incident }} order by subject) as place
                from grouped
                where is_first
            ) as members
        group by {{ incident }}
        having count(*) > 1
    ),

    effects as (
        select distinct
            grouped.monitor, grouped.rule, grouped.incident_start, grouped.lead_subject, signals.subject
        from grouped
        inner join
            signals
            on grouped.monitor = signals.monitor
            and grouped.rule = signals.cause_rule
            and grouped.subject = signals.cause_subject
            and grouped.subject <> signals.subject
            and signals.rule not in ('estimated_metric', 'volume')
            and signals.window_start between grouped.first_window_start and grouped.last_breach_window_start
        -- What had begun before the cause did is not its effect.
        anti join
            problems as earlier
            on signals.monitor = earlier.monitor
            and signals.rule = earlier.rule
            and signals.subject = earlier.subject
            and earlier.opened_window_start < grouped.first_window_start
            and coalesce(earlier.resolved_window_start > grouped.first_window_start, true)
    ),

    symptoms as (
        select {{ incident }}, {{ driftgauge.list_of_names("subject") }} as names
        from
            (
                select *, row_number() over (partition by {{ incident }} order by subject) as place
                from effects
            ) as numbered
        group by {{ incident }}
    ),

    releases as (
        select monitor, first_window_start, max(version) as version
        from
            (
                select
                    monitor,
                    slice_value as version,
                    min(window_start) as first_window_start,
                    min(min(window_start)) over (partition by monitor) as log_start
                from {{ ref("driftgauge__service_health") }}
                where slice_key = 'model_version'
                group by monitor, slice_value
            ) as versions
        where first_window_start > log_start
        group by monitor, first_window_start
    ),

    unsteady_inputs as (
        select distinct monitor, window_start as opened_window_start, true as has_moved
        from {{ ref("driftgauge__signals") }}
        where
            slice_key = 'all'
            and (
                (rule = 'feature_drift' and value > 0.05)
                or (is_breach and (rule = 'embedding_drift' or rule in {{ driftgauge.pipeline_rules() }}))
            )
    )

select
    left(
        md5(
            concat_ws(
                ' ',
                monitor,
                rule,
                lead_subject,
                cast({{ driftgauge.microseconds_of("incident_start") }} as string)
            )
        ),
        12
    ) as incident_id,
    monitor,
    rule,
    lead_subject as subject,
    told.slice_key,
    told.slice_value,
    case when spans.is_explained then 'ticket' else rules.severity end as severity,
    incident_start as first_window_start,
    spans.opened_window_start,
    spans.last_breach_window_start,
    spans.resolved_window_start,
    spans.times_opened,
    told.value,
    told.threshold,
    {{ driftgauge.sentence("{told.finding}, since {told.first_window_start:d}.") }}
    || coalesce(' It began together in ' || companions.names || '.', '')
    || coalesce(' Model version ' || told.version || ' began serving then.', '')
    || coalesce(' It also shows in ' || symptoms.names || '.', '')
    || coalesce(' It follows a known change: ' || told.known_change || '.', '')
    || case
        when rule = 'prediction_drift' and not told.has_moved
        then
            ' Every watched input is stable, which points to a changed model, changed preprocessing or an input that nobody watches.'
        else ''
    end as summary,
    case
        when spans.is_explained
        then 'The model has not seen this traffic. Retrain with it, then adopt a new reference.'
        else rules.action
    end as action
from spans
inner join
    (
        select told.*, unsteady_inputs.has_moved is not null as has_moved, releases.version
        from told
        left join releases using (monitor, first_window_start)
        left join unsteady_inputs using (monitor, opened_window_start)
        where place = 1
    ) as told using ({{ incident }})
inner join {{ ref("driftgauge__rules") }} as rules using (monitor, rule)
left join companions using ({{ incident }})
left join symptoms using ({{ incident }})
