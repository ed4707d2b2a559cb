{# Refuses settings that are each well formed but contradict one another. #}
{% macro check_monitor(owner, monitor) %}
    {% set task, metric, reference = monitor.task, monitor.metric, monitor.reference %}
    {% set is_period = reference["from"] or reference["to"] %}
    {% set has_output = monitor.score or monitor.scores or monitor.prediction %}
    {% set is_error = metric.name in ["log_loss", "brier", "mae", "rmse"] %}

    {% do driftgauge.check_relation(owner, monitor.log, "log") %}
    {% if is_period %} {% do driftgauge.require(owner, reference, ["from", "to"], "reference.") %}
    {% else %} {% do driftgauge.check_relation(owner, reference, "reference") %}
    {% endif %}
    {% if monitor.labels.keys() | reject("eq", "mature_after_days") | list %}
        {% do driftgauge.check_relation(owner, monitor.labels, "labels") %}
    {% endif %}
    {% if monitor.review.labels %}
        {% do driftgauge.check_relation(owner, monitor.review.labels, "review.labels") %}
    {% endif %}

    {% for is_wrong, problem in [
        (not monitor.columns, "there is nothing to watch. Set `numeric`, `categorical`, `embeddings` or `score`."),
        (is_period and (reference.source or reference.ref or reference.path),
            "`reference` is either a relation or a period of the log (`from` and `to`), not both."),
        (is_period and reference["from"] > reference["to"], "`reference.from` is after `reference.to`."),
        (monitor.score and task != "binary", "`score` is for `task: binary`. Did you mean `"
            ~ ("scores" if task == "multiclass" else "prediction") ~ "`?"),
        (monitor.scores and task != "multiclass", "`scores` is for `task: multiclass`. Did you mean `"
            ~ ("score" if task == "binary" else "prediction") ~ "`?"),
        (monitor.scores and monitor.classes | unique(case_sensitive=true) | list | length
            != [monitor.classes | length, 2] | max, "`scores` needs two or more classes, each named once."),
        (monitor.prediction and not task, "`prediction` needs `task`: regression, binary or multiclass."),
        (task and not has_output, "`task: " ~ task ~ "` needs `"
            ~ {"binary": "score", "multiclass": "scores"}.get(task, "prediction") ~ "`."),
        ("threshold" in monitor.given and not monitor.score, "`threshold` needs `score`."),
        ("positive" in monitor.given and task != "binary", "`positive` is for `task: binary`."),
        (monitor.label and not has_output, "`label` needs the model's output: `score`, `scores` or `prediction`."),
        (monitor.labels and not monitor.label, "`labels` needs `label`, the name of the label's column."),
        (monitor.label_relations.labels and not monitor.id, "`labels` needs `id`, the column to join on."),
        (monitor.review and not (monitor.id and has_output), "`review` needs `id` and the model's output."),
        (monitor.review.labels and not monitor.label, "`review.labels` needs `label`, the name of the answer's column."),
        ("metric" in monitor.given and not monitor.label, "`metric` needs `label`."),
        (task and metric.name not in driftgauge.metric_names(task), "`metric.name` for a " ~ task ~ " task is one of "
            ~ driftgauge.metric_names(task) | join(", ") ~ "."),
        (metric.name in ["auc", "log_loss", "brier"] and not (monitor.score or monitor.scores),
            "`metric.name: " ~ metric.name ~ "` needs `score` or `scores`."),
        (metric["class"] != "all" and metric.name not in ["precision", "recall", "f1"],
            "`metric.class` is for precision, recall and f1."),
        (metric["class"] != "all" and monitor.classes and metric["class"] not in monitor.classes,
            "`metric.class` must be one of " ~ monitor.classes | join(", ") ~ "."),
        (is_error and metric.min is number, "`metric.min` would demand errors. Did you mean `metric.max`?"),
        (not is_error and metric.name != "bias" and metric.max is number,
            "`metric.max` is for errors. Did you mean `metric.min`?"),
        (monitor.serving.latency_sla_ms and not monitor.serving.latency_ms,
            "`serving.latency_sla_ms` needs `serving.latency_ms`."),
        (monitor.joint_drift and monitor.numeric | length < 2, "`joint_drift` needs two or more `numeric` features."),
        (monitor.season == "hour" and monitor.window != "hour", "`season: hour` needs `window: hour`."),
        (monitor.season and monitor.window in ["week", "month"], "`season` needs `window: day` or `window: hour`."),
        (monitor.slices | map(attribute="key") | unique | list | length < monitor.slices | length,
            "`segments` repeats a name, or uses `all` or `model_version`, which name other slices."),
        (monitor.columns | length > driftgauge.limit("columns"), "it watches " ~ monitor.columns | length
            ~ " columns, and the limit is " ~ driftgauge.limit("columns") ~ ". Split it into several monitors."),
        (monitor.segments | length > driftgauge.limit("segments"), "`segments` has " ~ monitor.segments | length
            ~ " columns, and the limit is " ~ driftgauge.limit("segments") ~ "."),
    ] if is_wrong %}
        {% do driftgauge.refuse(owner, problem) %}
    {% endfor %}

    {% do driftgauge.check_columns(owner, monitor) %}
{% endmacro %}


{% macro check_columns(owner, monitor) %}
    {% set seen = {} %}
    {% for column in monitor.columns %}
        {# Columns that share a result table cannot share a name. #}
        {% set table = {"output": "feature", "proxy": "flag"}.get(column.role, column.role) %}
        {% set place = (table, column.name | lower) %}
        {% if place in seen %}
            {% do driftgauge.refuse(
                owner, "'" ~ column.name ~ "' is named twice, by `" ~ seen[place] ~ "` and by `" ~ column.setting ~ "`."
            ) %}
        {% endif %}
        {% do seen.update({place: column.setting}) %}
    {% endfor %}

    {% set numeric = monitor.columns | selectattr("kind", "eq", "numeric") | map(attribute="name") | list %}
    {% for name, bounds in monitor.bounds.items() %}
        {% if name | lower not in numeric | map("lower") %}
            {% do driftgauge.refuse(
                owner,
                "`bounds." ~ name ~ "` is not a numeric column that it watches."
                ~ (" Did you mean `bounds." ~ driftgauge.nearest(name, numeric) ~ "`?" if numeric else "")
            ) %}
        {% elif bounds.min is number and bounds.max is number and bounds.min > bounds.max %}
            {% do driftgauge.refuse(owner, "`bounds." ~ name ~ "` has its min above its max.") %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro check_relation(owner, relation, path) %}
    {% set options = ["delimiter", "decimal", "encoding", "skip"] | select("in", relation) | list %}
    {% if ["source", "ref", "path"] | select("in", relation) | list | length != 1 %}
        {% do driftgauge.refuse(owner, "`" ~ path ~ "` needs exactly one of `source`, `ref` or `path`.") %}
    {% elif options and not relation.path %}
        {% do driftgauge.refuse(owner, "`" ~ path ~ "." ~ options[0] ~ "` is for files, and needs `path`.") %}
    {% elif relation.path and target.type != "duckdb" %}
        {% do driftgauge.refuse(owner, "`" ~ path ~ ".path` works on DuckDB only. Use `source` or `ref`.") %}
    {% endif %}
{% endmacro %}
