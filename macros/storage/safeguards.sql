{# A store that ran without the rest would mark work as done that was not, or store it twice. #}
{% macro require_whole_pipeline() %}
    {% set selected = set(selected_resources) %}
    {% set needed = ["model.driftgauge.driftgauge_store__parts"] %}
    {% for id in needed %}
        {% if id not in selected %}
            {% do driftgauge.refuse(
                "this selection leaves out " ~ id.split(".")[-1],
                "history is written by one whole run, so nothing was stored. Run `dbt build --select package:driftgauge`."
            ) %}
        {% endif %}
        {% for parent in graph.nodes[id].depends_on.nodes if parent not in needed %}
            {% if parent.startswith("model.driftgauge.") and "_demo__" not in parent %}
                {% do needed.append(parent) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{# Only a DuckDB file has a lock. Elsewhere, a build gives way to one that started after it. #}
{% macro require_sole_build() %}
    {% set builds = driftgauge.stored("driftgauge_store__builds") %}
    {% if driftgauge.fetch("select max_by(started_at, build_id) <> " ~ driftgauge.started_at() ~ " as is_other from " ~ builds)[0].is_other %}
        {% do driftgauge.refuse("another build has started", "this one stops here, and the other will do its work.") %}
    {% endif %}
{% endmacro %}


{% macro started_at() %}
    {{ return("cast('" ~ run_started_at.strftime("%Y-%m-%d %H:%M:%S.%f") ~ "' as timestamp)") }}
{% endmacro %}


{# A `+materialized` at the top of a project's `models:` reaches into its packages, and would rebuild the stores. #}
{% macro require_own_materializations() %}
    {% for node in (graph.nodes.values() if execute else []) if node.unique_id.startswith("model.driftgauge.") %}
        {% if not node.config.materialized.startswith("driftgauge_") %}
            {% do driftgauge.refuse(
                "this project makes " ~ node.name ~ " a " ~ node.config.materialized,
                "that could destroy history. In dbt_project.yml, move `+materialized` under your project's name."
            ) %}
        {% endif %}
    {% endfor %}
{% endmacro %}
