-- The settings of each monitor, as columns.
{% set rows = [] %}
{% for monitor in driftgauge.known_monitors() %}
    {% set period = monitor.reference if monitor.reference["from"] else none %}
    {% set period_end = driftgauge.microseconds(period["to"], days_later=1) if period else none %}
    {% do rows.append(
        [
            monitor.name, monitor.is_configured, monitor.window, monitor.timezone, monitor.clock, monitor.season,
            monitor.as_of.local, driftgauge.microseconds(monitor.start) if monitor.start else period_end,
            monitor.reference_id, driftgauge.microseconds(period["from"]) if period else none, period_end,
            monitor.task, monitor.label, monitor.metric.name if monitor.task else none, monitor.metric["class"],
            monitor.metric.min, monitor.metric.max, monitor.labels.mature_after_days, monitor.serving.latency_sla_ms,
            monitor.retrain_on_drift, tojson(monitor),
        ]
    ) %}
{% endfor %}

{{
    driftgauge.literal_rows(
        {
            "monitor": "string", "is_configured": "boolean", "window_grain": "string", "timezone": "string",
            "clock": "string", "season": "string", "as_of": "timestamp", "start_at": "timestamp",
            "reference_id": "string", "period_start": "timestamp", "period_end": "timestamp", "task": "string",
            "label_column": "string", "metric_name": "string", "metric_class": "string", "metric_min": "double",
            "metric_max": "double", "mature_after_days": "double", "latency_sla_ms": "double",
            "retrain_on_drift": "boolean", "settings": "string",
        },
        rows,
    )
}}
