{# How tables are written, which also differs by engine. `columns` is a list of "name type". #}
{% macro create_missing(relation, columns) %}
    {{ return(adapter.dispatch("create_missing", "driftgauge")(relation, columns)) }}
{% endmacro %}

{% macro replace_table(relation, query) %}
    {{ return(adapter.dispatch("replace_table", "driftgauge")(relation, query)) }}
{% endmacro %}

{% macro replace_view(relation, query) %}
    {{ return(adapter.dispatch("replace_view", "driftgauge")(relation, query)) }}
{% endmacro %}

{# With `is_atomic`, a kill must leave all of the rows or none. #}
{% macro append_rows(relation, query, is_atomic) %}
    {{ return(adapter.dispatch("append_rows", "driftgauge")(relation, query, is_atomic)) }}
{% endmacro %}

{# The program that runs a Python model and appends its result to the model's table. #}
{% macro python_program(code) %}
    {{ return(adapter.dispatch("python_program", "driftgauge")(code)) }}
{% endmacro %}

{# Frees the space of rows that nothing reads any more. Doing less is safe. #}
{% macro discard(relation, condition) %}
    {{ return(adapter.dispatch("discard", "driftgauge")(relation, condition)) }}
{% endmacro %}
