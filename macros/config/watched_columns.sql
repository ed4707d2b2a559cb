{#
    Everything that a monitor measures, as one list. `reads` holds the user's columns behind an entry, and
    `derive` how they become one value. `key` changes whenever frozen bins would no longer fit the entry.
#}
{% macro watched_columns(monitor) %}
    {% set serving, scores = monitor.serving, monitor.scores %}
    {% set is_classifier = monitor.task in ["binary", "multiclass"] %}
    {% set columns = [] %}

    {% for setting, names, role, kind, reads_as in [
        ("numeric", monitor.numeric, "feature", "numeric", "number"),
        ("categorical", monitor.categorical, "feature", "categorical", "category"),
        ("embeddings", monitor.embeddings, "embedding", "vector", "vector"),
        ("score", [monitor.score], "output", "numeric", "number"),
        ("prediction", [monitor.prediction], "output", "categorical" if is_classifier else "numeric",
            "category" if is_classifier else "number"),
        ("proxies", monitor.proxies, "proxy", "numeric", "flag"),
        ("serving.flags", serving.flags or [], "flag", "numeric", "flag"),
        ("serving.latency_ms", [serving.latency_ms], "latency", "numeric", "number"),
        ("serving.error", [serving.error], "error", "numeric", "flag"),
        ("serving.decode_failed", [serving.decode_failed], "decode_failed", "numeric", "flag"),
    ] %}
        {% for name in names if name %}
            {% do columns.append(
                {"name": name, "setting": setting, "role": role, "kind": kind, "reads": {name: reads_as}}
            ) %}
        {% endfor %}
    {% endfor %}

    {% set derived = [] %}
    {% if monitor.task == "binary" %}
        {% set reads = {monitor.prediction: "category"} if monitor.prediction else {monitor.score: "number"} %}
        {% set cut = monitor.positive if monitor.prediction else monitor.threshold %}
        {% do derived.append(("positive", "positive", "numeric", reads, ["positive", cut])) %}
        {% if not monitor.prediction %}
            {% do derived.append(("predicted_class", "output", "categorical", reads, ["binary_class", cut])) %}
        {% endif %}
    {% elif scores %}
        {% set reads = driftgauge.output_reads(scores) %}
        {% for class in monitor.classes %}
            {% if scores.classes %}
                {% set name = scores.column ~ "[" ~ class ~ "]" %}
                {% do derived.append((name, "output", "numeric", reads, ["class_score", loop.index])) %}
            {% else %}
                {% do derived.append((scores[class], "output", "numeric", {scores[class]: "number"}, none)) %}
            {% endif %}
        {% endfor %}
        {% do derived.append(("confidence", "output", "numeric", reads, ["confidence", monitor.classes])) %}
        {% if not monitor.prediction %}
            {% do derived.append(("predicted_class", "output", "categorical", reads, ["best_class", monitor.classes])) %}
        {% endif %}
    {% endif %}
    {% if monitor.joint_drift %}
        {% set reads = {}.fromkeys(monitor.numeric | sort, "number") %}
        {% do derived.append(("joint", "embedding", "vector", reads, ["joint", reads | list])) %}
    {% endif %}
    {% for name, role, kind, reads, derive in derived %}
        {% set setting = "joint_drift" if role == "embedding" else "scores" if scores else "score" %}
        {% do columns.append(
            {"name": name, "setting": setting, "role": role, "kind": kind, "reads": reads, "derive": derive}
        ) %}
    {% endfor %}

    {% set bounds = {} %}
    {% for name, range in monitor.bounds.items() %} {% do bounds.update({name | lower: range}) %} {% endfor %}
    {% for column in columns %}
        {% set identity = [column.name, column.role, column.kind, column.reads | list, column.get("derive")] %}
        {% do column.update(key="v" ~ local_md5(tojson(identity))[:12], bounds=bounds.get(column.name | lower, {})) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# The columns behind a `scores` setting, and what each is read as. #}
{% macro output_reads(scores) %}
    {{ return({scores.column: "vector"} if scores.classes else {}.fromkeys(scores.values() | sort, "number")) }}
{% endmacro %}
