-- The query that reads each gate's holdout, with every model's output in the ledger's shape.
{% set inputs, rows = driftgauge.readable_inputs(), [] %}
{% set monitors = driftgauge.known_monitors() %}
{% set gates = driftgauge.configured_gates(monitors) if inputs and monitors else [] %}
{% for gate in gates %}
    {% set monitor, input = gate.settings, inputs.get((gate.name, "holdout")) %}
    {% set rows_sql %}
        {% if input and not input.broken_columns %}
            {% set clock = driftgauge.clock(input.columns.get(monitor.timestamp), monitor.timezone) %}
            select
                {% for side, output in gate.outputs.items() %}
                    {% set name, reads_as = output.reads.items() | first %}
                    {% set column = input.columns[name] %}
                    {% if output.scores %} {{ driftgauge.as_scores(output.scores, monitor.classes, input) }} as {{ side ~ "_scores" }},
                    {% elif monitor.score %} {{ driftgauge.as_number(column) }} as {{ side ~ "_score" }},
                    {% else %} {{ driftgauge.as_outcome(column, monitor.task) }} as {{ side ~ "_prediction" }},
                    {% endif %}
                {% endfor %}
                {% for name in gate.protected %} {{ driftgauge.slice_value({"column": name}, input) }} as {{ "slice_" ~ loop.index }}, {% endfor %}
                {{ driftgauge.local_time(clock, clock.ticks, monitor.timezone) }} as served_at,
                {{ driftgauge.as_outcome(input.columns[monitor.label], monitor.task) }} as label
            from {{ input.sql }} as given
        {% endif %}
    {% endset %}
    {% set version = driftgauge.class_name(gate.candidate_version) if "candidate_version" in gate else none %}
    {% do rows.append([gate.name, monitor.name, version, tojson(gate), rows_sql | trim or none]) %}
{% endfor %}

{{
    driftgauge.literal_rows(
        {"gate": "string", "monitor": "string", "candidate_version": "string", "settings": "string", "rows_sql": "string"}, rows
    )
}}
