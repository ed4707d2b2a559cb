{# The monitors in `driftgauge_monitors`, checked and with their defaults filled in. #}
{% macro configured_monitors() %}
    {% set settings = var("driftgauge_demo_monitors") if driftgauge.is_demo() else var("driftgauge_monitors", none) or {} %}
    {% if settings is not mapping %}
        {% do driftgauge.refuse("`driftgauge_monitors`", "it must map each monitor's name to its settings.") %}
    {% endif %}
    {% set monitors, shape = [], driftgauge.monitor_shape() %}
    {% for name, given in settings.items() %}
        {% set owner = "monitor '" ~ name ~ "'" %}
        {% do driftgauge.check_shape(owner, given, shape) %}
        {% do driftgauge.require(owner, given, ["log", "timestamp", "reference"]) %}
        {% set monitor = driftgauge.with_defaults(name | string, driftgauge.plain(given)) %}
        {% do driftgauge.check_monitor(owner, monitor) %}
        {% do monitors.append(monitor) %}
    {% endfor %}
    {{ return(monitors) }}
{% endmacro %}


{% macro is_demo() %}
    {{ return(project_name == "driftgauge" and var("driftgauge_monitors", none) is none) }}
{% endmacro %}


{# A copy that JSON can hold: dates and keys as text, and no keys that were left blank. #}
{% macro plain(value) %}
    {% if value is mapping %}
        {% set copy = {} %}
        {% for key, item in value.items() if item is not none %}
            {% do copy.update({driftgauge.class_name(key): driftgauge.plain(item)}) %}
        {% endfor %}
        {{ return(copy) }}
    {% elif value is sequence and value is not string %}
        {% set copy = [] %}
        {% for item in value %} {% do copy.append(item if item is string else driftgauge.plain(item)) %}
        {% endfor %}
        {{ return(copy) }}
    {% endif %}
    {{ return(value if value is number else value | string) }}
{% endmacro %}


{# YAML's true, 1 and 1.0 name the same class. #}
{% macro class_name(value) %}
    {{ return((value | int if value is number and value == value | int else value) | string) }}
{% endmacro %}


{% macro with_defaults(name, given) %}
    {% set monitor = dict(
        {
            "window": "day", "timezone": "UTC", "numeric": [], "categorical": [], "embeddings": [], "segments": [],
            "proxies": [], "known_changes": [], "serving": {}, "bounds": {}, "rules": {}, "labels": {}, "review": {},
            "start": none, "season": none, "score": none, "scores": none, "prediction": none, "id": none, "label": none,
            "threshold": 0.5, "positive": 1, "retrain_on_drift": not given.label,
            "task": "binary" if given.score else "multiclass" if given.scores else none,
        },
        name=name,
        given=given | list,
        **given
    ) %}

    {% set classes = ["0", "1"] if monitor.task == "binary" else driftgauge.score_classes(monitor.scores) %}
    {% set usual_metric = "mae" if monitor.task == "regression" else "auc" if monitor.score else "recall" %}
    {% set metric = dict({"name": usual_metric, "class": "all"}, **monitor.get("metric", {})) %}
    {% do metric.update({"class": driftgauge.class_name(metric["class"])}) %}

    {% set slices = [{"key": "all"}] %}
    {% for segment in monitor.segments %}
        {% do slices.append({"key": segment, "column": segment}) %}
    {% endfor %}
    {% if monitor.model_version %}
        {% do slices.append({"key": "model_version", "column": monitor.model_version, "is_version": true}) %}
    {% endif %}

    {% set label_relations = {} %}
    {% for source, relation in [("labels", monitor.labels), ("review", monitor.review.labels or {})] %}
        {% if relation.source or relation.ref or relation.path %}
            {% do label_relations.update({source: dict({"id": monitor.get("id")}, **relation)}) %}
        {% endif %}
    {% endfor %}

    {% set clock = monitor.window ~ " " ~ monitor.timezone %}

    {% set identity = [name, clock] %}
    {% for key in monitor.reference | sort %}
        {% do identity.append([key, monitor.reference[key] | string]) %}
    {% endfor %}

    {% do monitor.update(
        classes=classes,
        review=dict({"size": 300}, **monitor.review) if "review" in given else {},
        metric=metric,
        slices=slices,
        label_relations=label_relations,
        clock=clock,
        reference_id=local_md5(tojson(identity))[:12],
        as_of=driftgauge.as_of(monitor.timezone),
    ) %}
    {% do monitor.update(columns=driftgauge.watched_columns(monitor)) %}
    {{ return(monitor) }}
{% endmacro %}


{% macro score_classes(scores) %}
    {% set classes = [] %}
    {% for class in (scores.classes or scores if scores else []) %}
        {% do classes.append(driftgauge.class_name(class)) %}
    {% endfor %}
    {# A mapping has no order that survives YAML, and the order settles ties. #}
    {{ return(classes if scores and scores.classes else classes | sort(case_sensitive=true)) }}
{% endmacro %}


{# The latest settings of every monitor that has ever been built, configured now or not. #}
{% macro known_monitors() %}
    {% set settings = ref("driftgauge_store__settings").render() %}
    {% set monitors = [] %}
    {% for row in driftgauge.fetch(
        "select max_by(settings, build_id) as settings, max(build_id) = " ~ driftgauge.this_build()
        ~ " as is_configured from " ~ settings ~ " group by monitor order by monitor"
    ) %}
        {% do monitors.append(dict(fromjson(row.settings), is_configured=row.is_configured)) %}
    {% endfor %}
    {{ return(monitors) }}
{% endmacro %}
