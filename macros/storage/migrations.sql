{#
    The steps that bring stores up to date: format version -> the statements that turn the one before into it.
    A kill can repeat a step, so each must be safe to run twice.
#}
{% macro migrations() %} {{ return({}) }} {% endmacro %}


{# Runs before a build writes anything to a store. #}
{% macro open_stores() %}
    {% if execute and flags.WHICH in ["build", "run", "retry"] %}
        {% set newest = driftgauge.format_version() %}
        {% set found = (
            driftgauge.fetch("select max(format_version) as version from " ~ this)[0].version
            if load_cached_relation(this) else none
        ) or newest %}
        {% if found > newest %}
            {% do driftgauge.refuse(
                "the stored history has format version " ~ found,
                "this version of driftgauge reads up to " ~ newest ~ ". Nothing was changed. Upgrade the package."
            ) %}
        {% endif %}
        {% for version in range(found | int + 1, newest + 1) if not driftgauge.is_rehearsal() %}
            {% for step in driftgauge.migrations()[version] %} {% do driftgauge.run(step) %} {% endfor %}
        {% endfor %}
        {% for name in ["driftgauge_store__parts", "driftgauge_store__ledger", "driftgauge_store__schema_checks"] %}
            {% do driftgauge.create_declared(graph.nodes["model.driftgauge." ~ name]) %}
        {% endfor %}
    {% endif %}
{% endmacro %}
