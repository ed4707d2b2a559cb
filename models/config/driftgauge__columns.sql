-- What each monitor watches. Only a model's main outputs alert, so that one shift is not told for each class.
{% set rows = [] %}
{% for monitor in driftgauge.known_monitors() %}
    {% set main_outputs = ["predicted_class", "confidence", monitor.prediction] if monitor.scores else [monitor.score or monitor.prediction] %}
    {% for column in monitor.columns %}
        {% do rows.append(
            [
                monitor.name, column.name, column.role, column.kind, column.key, column.bounds.min, column.bounds.max,
                column.role != "output" or column.name in main_outputs,
            ]
        ) %}
    {% endfor %}
{% endfor %}

{{
    driftgauge.literal_rows(
        {
            "monitor": "string", "column_name": "string", "column_role": "string", "column_kind": "string",
            "column_key": "string", "lower_bound": "double", "upper_bound": "double", "can_alert": "boolean",
        },
        rows,
    )
}}
