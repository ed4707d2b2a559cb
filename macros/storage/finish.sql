{% macro say_plan(plan) %}
    {% for row in driftgauge.fetch(
        "select monitor, action, reason, count(*) as windows, min(window_start) as first_start, max(window_start) as last_start from "
        ~ plan ~ " where action <> 'keep' group by monitor, action, reason order by monitor, first_start"
    ) %}
        {% set span = row.first_start if row.windows == 1 else row.windows ~ " windows from " ~ row.first_start ~ " to " ~ row.last_start %}
        {% do log("driftgauge: " ~ row.monitor ~ ": " ~ row.action ~ " " ~ span ~ ": " ~ row.reason ~ ".", info=true) %}
    {% endfor %}
{% endmacro %}


{# The last step of a build. A test that reads it waits for that step. #}
{% macro finished_build() %}
    {% set finish = ref("int_driftgauge__finish") %}
    {% if execute and flags.WHICH in ["build", "test"] and not load_relation(finish) %}
        {% do driftgauge.refuse("this test needs a finished build", "run `dbt build --select +package:driftgauge` first.") %}
    {% endif %}
    {{ return(finish) }}
{% endmacro %}


{# Rows of parts that a later part has replaced, or that a killed build never committed. #}
{% macro discard_replaced_rows() %}
    {% set parts = driftgauge.stored("driftgauge_store__parts") %}
    {% do driftgauge.discard(parts, "part_id not in (select part_id from (" ~ driftgauge.latest_parts(parts) ~ ") as latest)") %}
    {% for node in driftgauge.store_nodes() if "part_id" in node.columns and node.name != "driftgauge_store__parts" %}
        {% do driftgauge.discard(driftgauge.node_relation(node), "part_id not in (select part_id from " ~ parts ~ ")") %}
    {% endfor %}
    {% for name, keys in [("driftgauge_store__settings", "monitor"), ("driftgauge_store__schema_checks", "monitor, window_start")] %}
        {% set store = driftgauge.stored(name) %}
        {% do driftgauge.discard(store, "(monitor, build_id) not in (select monitor, max(build_id) from " ~ store ~ " group by " ~ keys ~ ")") %}
    {% endfor %}
{% endmacro %}
