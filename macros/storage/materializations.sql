{#
    Three materializations, because dbt's own would let `--empty`, `--sample` or `--full-refresh` destroy history.
    A store only ever gains rows. Tables and views are derived from the stores, and replaced whole.
#}
{% materialization driftgauge_store, default, supported_languages = ["sql", "python"] %}
    {% set relation = this.incorporate(type="table") %}
    {% if not driftgauge.is_rehearsal() %}
        {% do driftgauge.require_whole_pipeline() %}
        {% if model.name != "driftgauge_store__builds" %} {% do driftgauge.require_sole_build() %} {% endif %}
    {% endif %}
    {% do driftgauge.create_declared(model) %}
    {% if driftgauge.is_rehearsal() %} {% do driftgauge.leave_alone() %}
    {% elif model.language == "python" %}
        {% call statement("main", language="python", auto_begin=false) %}
            {{ driftgauge.checked_python(compiled_code) }}
        {% endcall %}
    {% else %}
        {% set is_atomic = model.name == "driftgauge_store__parts" %}
        {% for query in driftgauge.statements(compiled_code) %}
            {% do driftgauge.run(driftgauge.append_rows(relation, query, is_atomic), "main") %}
        {% endfor %}
    {% endif %}
    {{ return(driftgauge.finish_model(relation)) }}
{% endmaterialization %}


{% materialization driftgauge_table, default, supported_languages = ["sql", "python"] %}
    {% set relation = this.incorporate(type="table") %}
    {% if driftgauge.is_rehearsal() and load_cached_relation(this) %} {% do driftgauge.leave_alone() %}
    {% elif model.language == "python" %}
        {% do driftgauge.run(driftgauge.replace_table(relation, driftgauge.literal_rows(driftgauge.declared_columns(model)))) %}

        {% call statement("main", language="python", auto_begin=false) %}
            {{ driftgauge.checked_python(compiled_code) }}
        {% endcall %}
    {% else %}
        {% for query in driftgauge.statements(compiled_code) %}
            {% set sql = driftgauge.replace_table(relation, query) if loop.first else driftgauge.append_rows(relation, query, false) %}
            {% do driftgauge.run(sql, "main") %}
        {% endfor %}
    {% endif %}
    {{ return(driftgauge.finish_model(relation)) }}
{% endmaterialization %}


{% materialization driftgauge_view, default %}
    {% set relation = this.incorporate(type="view") %}
    {% if driftgauge.is_rehearsal() and load_cached_relation(this) %} {% do driftgauge.leave_alone() %}
    {% else %} {% do driftgauge.run(driftgauge.replace_view(relation, compiled_code), "main") %}
    {% endif %}
    {{ return(driftgauge.finish_model(relation)) }}
{% endmaterialization %}


{% macro run(sql, name=none) %}
    {% call statement(name, auto_begin=false) %} {{ sql }}{% endcall %}
{% endmacro %}


{% macro leave_alone() %}
    {% do store_raw_result("main", message="SKIP", code="SKIP", rows_affected=0) %}
{% endmacro %}


{% macro finish_model(relation) %}
    {% if config.get("grants") or config.get("persist_docs") %}
        {% call statement(auto_begin=true) %} select 1 {% endcall %}
        {% do apply_grants(relation, config.get("grants"), should_revoke=true) %}
        {% do persist_docs(relation, model) %}
        {% do adapter.commit() %}
    {% endif %}
    {% for hook in post_hooks %}
        {% set sql = render(hook.sql) | trim %} {% if sql %} {% do driftgauge.run(sql) %} {% endif %}
    {% endfor %}
    {{ return({"relations": [relation]}) }}
{% endmacro %}


{# dbt's `--empty` and `--sample` show the models a part of the data, so they must change nothing. #}
{% macro is_rehearsal() %} {{ return(flags.EMPTY or "sample" in invocation_args_dict) }} {% endmacro %}
