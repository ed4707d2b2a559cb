-- Each relation that the configuration names, and the columns wanted from it. Bad settings stop here.
{% set monitors, rows = driftgauge.configured_monitors(), [] %}
{% do driftgauge.check_flat_vars(monitors) %}
{% do driftgauge.require_own_materializations() %}
{% if execute and not monitors %}
    {% do exceptions.warn("driftgauge: no monitor is configured. They go under `vars: driftgauge_monitors:`.") %}
{% endif %}

{% for monitor in monitors %}
    {% for source, (setting, columns) in driftgauge.monitor_requests(monitor).items() %}
        {% set relation = driftgauge.relation_name("monitor '" ~ monitor.name ~ "'", setting) %}
        {% do rows.append([monitor.name, source, relation, tojson(setting), tojson(columns)]) %}
    {% endfor %}
{% endfor %}
{% for gate in driftgauge.configured_gates(monitors) %}
    {% set relation = driftgauge.relation_name("gate '" ~ gate.name ~ "'", gate.holdout) %}
    {% do rows.append([gate.name, "holdout", relation, tojson(gate.holdout), tojson(driftgauge.gate_request(gate))]) %}
{% endfor %}

{{
    driftgauge.literal_rows(
        {"owner": "string", "source": "string", "relation": "string", "setting": "string", "wanted_columns": "string"}, rows
    )
}}
