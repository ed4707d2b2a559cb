{# The gates in `driftgauge_gates`, checked, each with its monitor's settings under `settings`. #}
{% macro configured_gates(monitors) %}
    {% set settings = var("driftgauge_demo_gates" if driftgauge.is_demo() else "driftgauge_gates", none) or {} %}
    {% if settings is not mapping %}
        {% do driftgauge.refuse("`driftgauge_gates`", "it must map each gate's name to its settings.") %}
    {% endif %}
    {% set gates = [] %}
    {% set shape = dict(driftgauge.gate_shape(), monitor=monitors | map(attribute="name") | list or "text") %}
    {% for name, given in settings.items() %}
        {% set owner = "gate '" ~ name ~ "'" %}
        {% do driftgauge.check_shape(owner, given, shape) %}
        {% do driftgauge.require(owner, given, ["monitor", "holdout", "incumbent", "candidate"]) %}
        {% set gate = dict({"name": name | string, "protected": []}, **driftgauge.plain(given)) %}
        {% set monitor = monitors | selectattr("name", "eq", gate.monitor) | first %}
        {% do driftgauge.check_relation(owner, gate.holdout, "holdout") %}
        {% if not (monitor and monitor.label) %}
            {% do driftgauge.refuse(owner, "`monitor` must name a configured monitor that has a `label`.") %}
            {% elif "candidate_version" in gate and not monitor.model_version %}
            {% do driftgauge.refuse(owner, "`candidate_version` needs `model_version` in its monitor.") %}
        {% endif %}

        {% set outputs = {} %}
        {% for side in ["incumbent", "candidate", "exported"] if side in gate %}
            {% set output = gate[side] %}
            {% if output is mapping and driftgauge.score_classes(output) | sort != monitor.classes | sort %}
                {% do driftgauge.refuse(owner, "`" ~ side ~ "` must score the same classes as its monitor.") %}
            {% endif %}
            {# One name stands for a column that is shaped like the monitor's own output. #}
            {% if output is string and monitor.scores and monitor.scores.classes %}
                {% set output = {"column": output, "classes": monitor.classes} %}
            {% endif %}
            {% set is_class = monitor.task != "regression" and not monitor.score %}
            {% set reads = (
                driftgauge.output_reads(output) if output is mapping else {output: "category" if is_class else "number"}
            ) %}
            {% do outputs.update({side: {"scores": output if output is mapping else none, "reads": reads}}) %}
        {% endfor %}
        {% do gates.append(dict(gate, settings=monitor, outputs=outputs)) %}
    {% endfor %}
    {{ return(gates) }}
{% endmacro %}
