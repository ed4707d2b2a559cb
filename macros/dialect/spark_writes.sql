{% macro spark__create_missing(relation, columns) %}
    {% do driftgauge.require_spark_adapter() %}
    create table if not exists {{ relation }} ({{ columns | join(", ") }}) using parquet
{% endmacro %}

{# A Parquet table cannot be replaced in one step. Only derived tables come here, so a kill loses nothing. #}
{% macro spark__replace_table(relation, query) %}
    {% do driftgauge.require_spark_adapter() %}
    {% do adapter.drop_with_folder(load_cached_relation(relation) or relation) %}
    create table {{ relation }} using parquet as {{ query }}
{% endmacro %}

{% macro spark__replace_view(relation, query) %}
    {% set existing = load_cached_relation(relation) %}
    {% if existing and existing.is_table %} {% do adapter.drop_relation(existing) %} {% endif %}
    create or replace view {{ relation }} as {{ query }}
{% endmacro %}

{# Spark publishes an insert by renaming its files one by one, so an atomic insert is one file. #}
{% macro spark__append_rows(relation, query, is_atomic) %}
    {% set hint = "/*+ repartition(1) */" if is_atomic else "" %}
    insert into {{ relation }} by name select {{ hint }} * from ({{ query }}
    ) as appended
{% endmacro %}

{# `dbt.ref` gives a relation's name, since the engine works in SQL. #}
{% macro spark__python_program(code) %}
    {{ return(code ~ "\n\nmodel(dbtObj(str), spark).write()\n") }}
{% endmacro %}

{% macro spark__discard(relation, condition) %}
    {% do adapter.discard_files(relation, condition) %}
{% endmacro %}

{% macro require_spark_adapter() %}
    {% if target.type == "spark" %}
        {% do driftgauge.refuse(
            "target '" ~ target.name ~ "'",
            "dbt-spark alone cannot run Python models in a Spark session. Set `type: driftgauge_spark` in the profile."
        ) %}
    {% endif %}
{% endmacro %}
