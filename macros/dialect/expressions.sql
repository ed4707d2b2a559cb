{# Every expression that differs by engine. Each engine has one file beside this one. #}
{# A value as a SQL string. This and `identifier` are the only ways in which users' text enters SQL. #}
{% macro literal(text) %} {{ return(adapter.dispatch("literal", "driftgauge")(text)) }} {% endmacro %}

{% macro identifier(name) %} {{ return(adapter.dispatch("identifier", "driftgauge")(name)) }} {% endmacro %}

{# The engine's name for a type declared in YAML: string, bigint, double, boolean, timestamp, binary, array<…>. #}
{% macro column_type(declared) %}
    {{ return(adapter.dispatch("column_type", "driftgauge")(declared)) }}
{% endmacro %}

{% macro array(items) %} {{ return(adapter.dispatch("array", "driftgauge")(items)) }} {% endmacro %}

{# Counts from 1, and gives NULL past the end. #}
{% macro element(array, position) %}
    {{ return(adapter.dispatch("element", "driftgauge")(array, position)) }}
{% endmacro %}

{% macro array_length(array) %}
    {{ return(adapter.dispatch("array_length", "driftgauge")(array)) }}
{% endmacro %}

{% macro array_max(array) %} {{ return(adapter.dispatch("array_max", "driftgauge")(array)) }} {% endmacro %}

{% macro array_position(array, value) %}
    {{ return(adapter.dispatch("array_position", "driftgauge")(array, value)) }}
{% endmacro %}

{% macro count_equal(array, value) %}
    {{ return(adapter.dispatch("count_equal", "driftgauge")(array, value)) }}
{% endmacro %}

{# An aggregate: the values as an array, in any order. #}
{% macro collect(value) %} {{ return(adapter.dispatch("collect", "driftgauge")(value)) }} {% endmacro %}

{% macro struct(fields) %} {{ return(adapter.dispatch("struct", "driftgauge")(fields)) }} {% endmacro %}

{# One row for each element, in a select list. #}
{% macro explode(array) %} {{ return(adapter.dispatch("explode", "driftgauge")(array)) }} {% endmacro %}

{# An array of the whole numbers from `first` to `last`. #}
{% macro numbers(first, last) %}
    {{ return(adapter.dispatch("numbers", "driftgauge")(first, last)) }}
{% endmacro %}

{# An aggregate: exact, linearly interpolated quantiles, as an array. #}
{% macro quantiles(value, fractions) %}
    {{ return(adapter.dispatch("quantiles", "driftgauge")(value, fractions)) }}
{% endmacro %}

{# A small whole number that can be summed over rows to notice a change. #}
{% macro checksum(values) %} {{ return(adapter.dispatch("checksum", "driftgauge")(values)) }} {% endmacro %}

{# An aggregate: the texts joined, in the order of one ascending expression. #}
{% macro join_text(text, order, separator) %}
    {{ return(adapter.dispatch("join_text", "driftgauge")(text, order, separator)) }}
{% endmacro %}

{# printf. #}
{% macro format(template, values) %}
    {{ return(adapter.dispatch("format", "driftgauge")(template, values)) }}
{% endmacro %}

{% macro matches(text, pattern) %}
    {{ return(adapter.dispatch("matches", "driftgauge")(text, pattern)) }}
{% endmacro %}

{# The pattern's first group. #}
{% macro captured(text, pattern) %}
    {{ return(adapter.dispatch("captured", "driftgauge")(text, pattern)) }}
{% endmacro %}

{% macro divide_whole(dividend, divisor) %}
    {{ return(adapter.dispatch("divide_whole", "driftgauge")(dividend, divisor)) }}
{% endmacro %}

{# Since 1970: in UTC for an instant, and by the wall clock for a time that has no zone. #}
{% macro microseconds_of(time) %}
    {{ return(adapter.dispatch("microseconds_of", "driftgauge")(time)) }}
{% endmacro %}

{# The time, with no zone. #}
{% macro from_microseconds(microseconds) %}
    {{ return(adapter.dispatch("from_microseconds", "driftgauge")(microseconds)) }}
{% endmacro %}

{% macro instant_from_microseconds(microseconds) %}
    {{ return(adapter.dispatch("instant_from_microseconds", "driftgauge")(microseconds)) }}
{% endmacro %}

{% macro wall_clock(instant, timezone) %}
    {{ return(adapter.dispatch("wall_clock", "driftgauge")(instant, timezone)) }}
{% endmacro %}

{% macro instant(wall_clock, timezone) %}
    {{ return(adapter.dispatch("instant", "driftgauge")(wall_clock, timezone)) }}
{% endmacro %}

{# NULL where the text is no time. #}
{% macro parse_instant(text) %}
    {{ return(adapter.dispatch("parse_instant", "driftgauge")(text)) }}
{% endmacro %}

{% macro window_start(time, grain) %}
    {{ return(adapter.dispatch("window_start", "driftgauge")(time, grain)) }}
{% endmacro %}

{# `grain` is SQL, so it can differ from row to row. #}
{% macro add_windows(time, count, grain) %}
    {{ return(adapter.dispatch("add_windows", "driftgauge")(time, count, grain)) }}
{% endmacro %}

{# 1 for Monday to 7 for Sunday. #}
{% macro weekday(time) %} {{ return(adapter.dispatch("weekday", "driftgauge")(time)) }} {% endmacro %}

{% macro is_finite(number) %} {{ return(adapter.dispatch("is_finite", "driftgauge")(number)) }} {% endmacro %}
