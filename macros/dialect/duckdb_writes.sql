{% macro duckdb__create_missing(relation, columns) %}
    create table if not exists {{ relation }} ({{ columns | join(", ") }})
{% endmacro %}

{% macro duckdb__replace_table(relation, query) %} create or replace table {{ relation }} as {{ query }}
{% endmacro %}

{# The database takes its name from its file, so a view that named it would break in a copy. #}
{% macro duckdb__replace_view(relation, query) %}
    create or replace view {{ relation }} as
    {{ query | replace(relation.without_identifier().render(), relation.without_identifier().include(database=false).render()) }}
{% endmacro %}

{% macro duckdb__append_rows(relation, query, is_atomic) %} insert into {{ relation }} by name {{ query }}
{% endmacro %}

{% macro duckdb__python_program(code) %}
    {{ return(code ~ "\n\ndef materialize(result, session):\n    result.write()\n") }}
{% endmacro %}

{% macro duckdb__discard(relation, condition) %}
    {% do driftgauge.run("delete from " ~ relation ~ " where " ~ condition) %}
{% endmacro %}
