-- Every test of every enabled rule. A breach that another breach explains is marked as its symptom.
with
    families as (
        {% for family in ["rate", "drift", "trend", "broken", "embedding", "volume", "silence", "latency", "schema", "metric", "label", "unlabelled"] %}
            select
                {{ driftgauge.signal_columns() }},
                {{ "is_foreseen_by_scores" if family == "label" else "false" }} as is_foreseen
            from {{ ref("int_driftgauge__" ~ family ~ "_signals") }} {{ "union all" if not loop.last }}
        {% endfor %}
    ),

    routed as (
        select distinct monitor, window_start from {{ ref("int_driftgauge__drift_signals") }} where is_routed
    ),

    -- A version that serves traffic of its own differs anyway, so a segment or the whole must show it too.
    unfair as (
        select monitor, window_start, rule, subject, 'model_version' as slice_key
        from families
        semi join routed using (monitor, window_start)
        where rule like '%_drift' or rule like '%_metric'
        group by monitor, window_start, rule, subject
        having not bool_or(is_breach and slice_key <> 'model_version')
    ),

    signals as (
        select families.*
        from families
        inner join {{ ref("driftgauge__rules") }} as rules using (monitor, rule)
        anti join unfair using (monitor, window_start, rule, subject, slice_key)
        where rules.enabled and (slice_key = 'all' or is_large)
    ),

    breaches as (
        select
            monitor,
            window_start,
            rule,
            subject,
            bool_or(is_foreseen) as is_foreseen,
            max(value) as value,
            bool_or(outputs.subject is not null) as is_output
        from signals
        left join
            (
                select monitor, column_name as subject
                from {{ ref("driftgauge__columns") }}
                where column_role = 'output'
            ) as outputs using (monitor, subject)
        where is_breach
        group by monitor, window_start, rule, subject
    ),

    explanations as (
        select
            effect.monitor,
            effect.window_start,
            effect.rule,
            effect.subject,
            min_by(cause.rule, cause.rule || ' ' || cause.subject) as cause_rule,
            min_by(cause.subject, cause.rule || ' ' || cause.subject) as cause_subject
        from
            (
                select *
                from breaches
                where rule like '%_drift' or rule in ('estimated_metric', 'null_rate', 'volume')
            ) as effect
        inner join
            (
                select *
                from breaches
                where
                    rule in {{ driftgauge.pipeline_rules() }}
                    or rule in {{ driftgauge.input_drift_rules() }}
                    or rule = 'error_rate'
            ) as cause
            on effect.monitor = cause.monitor
            and effect.window_start = cause.window_start
        where
            case
                -- Base rates that move with the scores are following the inputs.
                when effect.rule = 'label_drift'
                then effect.is_foreseen and cause.rule in {{ driftgauge.input_drift_rules() }}
                when effect.rule = 'volume'
                then cause.rule = 'duplicate_ids' and cause.value > 0.3
                when effect.rule = 'null_rate'
                then
                    (cause.rule = 'decode_failures' or (cause.rule = 'error_rate' and effect.is_output))
                    and effect.value < 1.5 * cause.value
                when effect.rule = 'embedding_drift' and effect.subject = 'joint'
                then cause.rule in ('feature_drift', 'broken_values', 'null_rate')
                when cause.rule not in ('null_rate', 'unseen_categories', 'broken_values')
                then false
                -- A bug in a few rows cannot account for a large drift.
                when effect.subject = cause.subject
                then cause.rule <> 'null_rate' or cause.value > 0.05
                else effect.rule in ('prediction_drift', 'estimated_metric') and cause.value > 0.05
            end
        group by effect.monitor, effect.window_start, effect.rule, effect.subject
    )

select
    monitor,
    window_start,
    slice_key,
    slice_value,
    rule,
    subject,
    value,
    threshold,
    is_large,
    is_breach,
    case when is_breach then finding end as finding,
    cause_rule,
    cause_subject
from signals
left join explanations using (monitor, window_start, rule, subject)
