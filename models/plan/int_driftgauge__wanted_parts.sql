-- The parts that a window or a reference should have, given the settings and the columns that can be read.
-- A stored part whose `definition` differs from the one here is out of date.
{% set rows = [] %}
{% for monitor, source, input in driftgauge.feeds() %}
    {% set slices = driftgauge.readable_slices(monitor, input) %}
    {% set is_log = source == "log" %}
    {% set columns = [] %}
    {% for column in monitor.columns if driftgauge.can_read(input, column.reads) %}
        {% do columns.append(column) %}
        {% set name = column.role ~ " " ~ column.name if is_log else column.key %}
        {% for slice in slices %}
            {% set definition = [column.key, slice.get("column"), monitor.season, column.bounds if is_log else none] %}
            {% do rows.append(
                [monitor.name, source, column.kind, name, column.name, column.role, column.key, slice.key, local_md5(tojson(definition))]
            ) %}
        {% endfor %}
    {% endfor %}

    {# A log that lacks a column for now must not replace a fuller ledger or estimate. #}
    {% set outputs = [monitor.score, monitor.prediction] | select | list %}
    {% set outputs = outputs + (driftgauge.output_reads(monitor.scores) | list if monitor.scores else []) %}
    {% set keys = [monitor.id, monitor.label, monitor.model_version] | select | list + monitor.segments %}
    {% set has_outputs = driftgauge.can_read(input, outputs) %}
    {% set layout = {
        "task": monitor.task, "classes": monitor.classes, "slices": slices | map(attribute="key") | list,
        "reads": outputs + keys | select("in", input.columns) | list,
    } %}
    {% set is_whole = not (is_log and input.broken_columns) %}
    {% set has_keys = not (is_log and keys | select("in", input.broken_columns) | list) %}
    {% if (monitor.label or monitor.id and is_log) and has_outputs and has_keys %}
        {% do rows.append([monitor.name, source, "ledger", "ledger", none, none, none, "all", tojson(layout)]) %}
    {% endif %}
    {% if monitor.label and (monitor.score or monitor.scores) and has_outputs and is_whole %}
        {% set features = columns | selectattr("role", "eq", "feature") | map(attribute="key") | sort %}
        {% set definition = [layout, features, monitor.positive_texts, monitor.threshold if is_log else none] %}
        {% do rows.append([monitor.name, source, "estimate", "estimate", none, none, "estimate", "all", local_md5(tojson(definition))]) %}
    {% endif %}
{% endfor %}

{{
    driftgauge.literal_rows(
        {
            "monitor": "string", "source": "string", "kind": "string", "part_name": "string", "column_name": "string",
            "column_role": "string", "column_key": "string", "slice_key": "string", "definition": "string",
        },
        rows,
    )
}}
