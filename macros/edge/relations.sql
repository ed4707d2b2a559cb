{# A `source` or `ref` setting as a relation's name, which also makes it a parent in the DAG. None for files. #}
{% macro relation_name(owner, setting) %}
    {% if setting.path %} {{ return(none) }} {% endif %}
    {% if setting.source %} {% set relation = source(*setting.source) %}
    {% elif setting.ref is string %} {% set relation = ref(project_name, setting.ref) %}
    {% else %} {% set relation = ref(*setting.ref) %}
    {% endif %}
    {% if execute and relation.is_cte %}
        {% do driftgauge.refuse(owner, "'" ~ setting.ref ~ "' is ephemeral. Make it a view or a table.") %}
    {% endif %}
    {{ return(relation.render()) }}
{% endmacro %}


{# The relations that a monitor reads, as source -> (setting, [column, what it is read as, whether it must exist]). #}
{% macro monitor_requests(monitor) %}
    {% set label_type = "number" if monitor.task == "regression" else "category" %}
    {% set log, reference = [[monitor.timestamp, "time", true]], [[monitor.timestamp, "time", false]] %}
    {% set seen = set([]) %}
    {% for column in monitor.columns %}
        {% for name, reads_as in column.reads.items() if (name, reads_as) not in seen %}
            {% do seen.add((name, reads_as)) %}
            {% do log.append([name, reads_as, true]) %}
            {% do reference.append([name, reads_as, column.role in ["feature", "embedding"]]) %}
        {% endfor %}
    {% endfor %}
    {% for slice in monitor.slices[1:] %}
        {% do log.append([slice.column, "category", true]) %}
        {% do reference.append([slice.column, "category", false]) %}
    {% endfor %}
    {% if monitor.id %}
        {% do log.append([monitor.id, "id", true]) %} {% do reference.append([monitor.id, "id", false]) %}
    {% endif %}
    {% if monitor.label %}
        {% if not monitor.label_relations.labels %}
            {% do log.append([monitor.label, label_type, false]) %}
        {% endif %}
        {% if not (monitor.label_relations.labels and monitor.reference["from"]) %}
            {% do reference.append([monitor.label, label_type, false]) %}
        {% endif %}
    {% endif %}

    {% set requests = {
        "log": (monitor.log, log),
        "reference": (monitor.log if monitor.reference["from"] else monitor.reference, reference),
    } %}
    {% for source, setting in monitor.label_relations.items() %}
        {% set columns = [[setting.id, "id", true], [monitor.label, label_type, true]] %}
        {% do requests.update(
            {source: (setting, columns + ([[setting.known_at, "time", true]] if setting.known_at else []))}
        ) %}
    {% endfor %}
    {{ return(requests) }}
{% endmacro %}


{% macro gate_request(gate) %}
    {% set monitor = gate.settings %}
    {% set columns = [[monitor.label, "number" if monitor.task == "regression" else "category", true]] %}
    {% if gate.trained_until %} {% do columns.append([monitor.timestamp, "time", true]) %} {% endif %}
    {% for name in gate.protected %} {% do columns.append([name, "category", true]) %} {% endfor %}
    {% for output in gate.outputs.values() %}
        {% for name, reads_as in output.reads.items() %}
            {% do columns.append([name, reads_as, true]) %}
        {% endfor %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# What can be read in this build, as (owner, source) -> the relation's `sql`, usable `columns` and `broken_columns`. #}
{% macro readable_inputs() %}
    {% set inputs = {} %}
    {% for row in driftgauge.fetch(
        "select owner, source, relation_sql, columns from " ~ ref("int_driftgauge__inputs").render()
        ~ " where relation_sql is not null"
    ) %}
        {% do inputs.update({(row.owner, row.source): dict(fromjson(row.columns), sql=row.relation_sql)}) %}
    {% endfor %}
    {{ return(inputs) }}
{% endmacro %}


{# Each log and reference that can be read in this build, as (monitor, source, input). #}
{% macro feeds() %}
    {% set inputs, feeds = driftgauge.readable_inputs(), [] %}
    {% for monitor in driftgauge.known_monitors() if monitor.is_configured %}
        {% for source in ["reference", "log"] if (monitor.name, source) in inputs %}
            {% set input = inputs[(monitor.name, source)] %}
            {% set needs_time = source == "log" or monitor.reference["from"] or monitor.timestamp in input.broken_columns %}
            {% if monitor.timestamp in input.columns or not needs_time %}
                {% do feeds.append((monitor, source, input)) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return(feeds) }}
{% endmacro %}


{% macro can_read(input, names) %}
    {{ return(names | reject("in", input.columns) | list == []) }}
{% endmacro %}
