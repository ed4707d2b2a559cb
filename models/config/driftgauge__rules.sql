-- Each rule as it applies to each monitor: the seed's defaults, under the monitor's own `rules`.
{% set rows = [] %}
{% for monitor in driftgauge.known_monitors() %}
    {% for name, rule in monitor.rules.items() %}
        {% do rows.append([monitor.name, name, rule.threshold, rule.windows, rule.severity, rule.enabled]) %}
    {% endfor %}
{% endfor %}

with
    overrides as (
        {{
            driftgauge.literal_rows(
                {"monitor": "string", "rule": "string", "threshold": "double", "windows": "bigint", "severity": "string", "enabled": "boolean"},
                rows,
            )
        }}
    ),

    own as (
        select
            monitors.monitor,
            defaults.rule,
            overrides.threshold as own_threshold,
            -- Errors have no fixed scale, so their threshold is a share of the reference's value.
            case
                when
                    defaults.rule = 'task_metric'
                    and monitors.metric_name in ('log_loss', 'brier', 'mae', 'rmse', 'bias')
                then 0.15e0
                else defaults.threshold
            end as default_threshold,
            coalesce(overrides.windows, defaults.windows) as windows,
            coalesce(overrides.severity, defaults.severity) as severity,
            coalesce(overrides.enabled, true) as enabled,
            defaults.action
        from {{ ref("driftgauge__monitors") }} as monitors
        cross join {{ ref("driftgauge_default_rules") }} as defaults
        left join overrides on monitors.monitor = overrides.monitor and defaults.rule = overrides.rule
    )

select
    own.monitor,
    own.rule,
    coalesce(
        own.own_threshold, leader.own_threshold, leader.default_threshold, own.default_threshold
    ) as threshold,
    own.windows,
    own.severity,
    own.enabled,
    own.action
from own
-- A rule that foresees another's breach follows that rule's threshold.
left join
    own as leader
    on own.monitor = leader.monitor
    and leader.rule
    = case own.rule when 'estimated_metric' then 'task_metric' when 'gradual_drift' then 'feature_drift' end
