{# What users may write. A word is a type, a list is a choice, and "*" stands for any key. #}
{% macro relation_shape() %}
    {{
        return(
            {
                "source": "pair", "ref": "model", "path": "text",
                "delimiter": "text", "decimal": "text", "encoding": "text", "skip": "whole", "timestamp_format": "text",
            }
        )
    }}
{% endmacro %}


{% macro monitor_shape() %}
    {% set relation = driftgauge.relation_shape() %}
    {% set label_relation = dict(relation, id="name", known_at="name") %}
    {% set rule = {"threshold": "amount", "windows": "count", "severity": ["page", "ticket"], "enabled": "switch"} %}
    {% set rules = {} %}
    {% for name in [
        "task_metric", "unseen_categories", "decode_failures", "schema", "null_rate", "broken_values", "duplicate_ids",
        "volume", "stale_log", "latency", "error_rate", "flag_rate", "feature_drift", "prediction_drift",
        "embedding_drift", "label_drift", "estimated_metric", "gradual_drift",
    ] %}
        {% do rules.update({name: rule}) %}
    {% endfor %}
    {{
        return(
            {
                "log": relation,
                "timestamp": "name",
                "reference": dict(relation, **{"from": "date", "to": "date", "version": "scalar"}),
                "window": ["hour", "day", "week", "month"],
                "timezone": "timezone",
                "start": "date",
                "numeric": "names",
                "categorical": "names",
                "embeddings": "names",
                "segments": "names",
                "model_version": "name",
                "joint_drift": "switch",
                "season": ["weekday", "weekend", "hour"],
                "task": ["binary", "multiclass", "regression"],
                "score": "name",
                "threshold": "number",
                "scores": "scores",
                "prediction": "name",
                "id": "name",
                "label": "name",
                "positive": "scalar",
                "labels": dict(label_relation, mature_after_days="amount"),
                "metric": {
                    "name": driftgauge.metric_names(), "class": "scalar", "min": "number", "max": "number",
                },
                "proxies": "names",
                "review": {"size": "count", "labels": label_relation},
                "serving": {
                    "latency_ms": "name", "latency_sla_ms": "amount", "error": "name", "decode_failed": "name",
                    "flags": "names",
                },
                "bounds": {"*": {"min": "number", "max": "number"}},
                "expectation_suite": "text",
                "known_changes": "changes",
                "rules": rules,
                "training_rows": "sizes",
                "retrain_on_drift": "switch",
            }
        )
    }}
{% endmacro %}


{% macro gate_shape() %}
    {{
        return(
            {
                "monitor": "text", "holdout": driftgauge.relation_shape(), "incumbent": "output", "candidate": "output",
                "protected": "names", "exported": "output", "trained_until": "date", "candidate_version": "scalar",
            }
        )
    }}
{% endmacro %}


{% macro metric_names(task=none) %}
    {% set classification = ["accuracy", "auc", "precision", "recall", "f1", "log_loss", "brier"] %}
    {% set regression = ["mae", "rmse", "bias", "r2"] %}
    {{ return(regression if task == "regression" else classification if task else classification + regression) }}
{% endmacro %}
