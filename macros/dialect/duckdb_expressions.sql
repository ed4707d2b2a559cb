{% macro duckdb__literal(text) %} {{ return("'" ~ text | replace("'", "''") ~ "'") }} {% endmacro %}

{% macro duckdb__identifier(name) %} {{ return('"' ~ name | replace('"', '""') ~ '"') }} {% endmacro %}

{% macro duckdb__column_type(declared) %}
    {{ return(declared | replace("array<", "") | replace(">", "[]")) }}
{% endmacro %}

{% macro duckdb__array(items) %} [{{ items | join(", ") }}] {% endmacro %}

{% macro duckdb__element(array, position) %} list_extract({{ array }}, {{ position }}) {% endmacro %}

{% macro duckdb__array_length(array) %} len({{ array }}) {% endmacro %}

{% macro duckdb__array_max(array) %} list_max({{ array }}) {% endmacro %}

{% macro duckdb__array_position(array, value) %} list_position({{ array }}, {{ value }}) {% endmacro %}

{% macro duckdb__count_equal(array, value) %}
    len(list_filter({{ array }}, lambda item:item = {{ value }}))
{% endmacro %}

{% macro duckdb__collect(value) %} list({{ value }}) {% endmacro %}

{% macro duckdb__struct(fields) %}
    struct_pack(
        {% for name, value in fields.items() %}
            {{ name }} := {{ value }}{{ ", " if not loop.last }}
        {% endfor %}
    )
{% endmacro %}

{% macro duckdb__explode(array) %} unnest({{ array }}) {% endmacro %}

{% macro duckdb__numbers(first, last) %} generate_series({{ first }}, {{ last }}) {% endmacro %}

{% macro duckdb__quantiles(value, fractions) %} quantile_cont({{ value }}, {{ fractions }}) {% endmacro %}

{% macro duckdb__checksum(values) %} cast(hash({{ values | join(", ") }}) >> 40 as bigint) {% endmacro %}

{% macro duckdb__join_text(text, order, separator) %}
    string_agg({{ text }}, '{{ separator }}' order by {{ order }})
{% endmacro %}

{% macro duckdb__format(template, values) %}
    printf({{ driftgauge.literal(template) }}, {{ values | join(", ") }})
{% endmacro %}

{% macro duckdb__matches(text, pattern) %}
    regexp_matches({{ text }}, {{ driftgauge.literal(pattern) }})
{% endmacro %}

{% macro duckdb__captured(text, pattern) %}
    regexp_extract({{ text }}, {{ driftgauge.literal(pattern) }}, 1)
{% endmacro %}

{% macro duckdb__divide_whole(dividend, divisor) %} divide({{ dividend }}, {{ divisor }}) {% endmacro %}

{% macro duckdb__microseconds_of(time) %} epoch_us({{ time }}) {% endmacro %}

{% macro duckdb__from_microseconds(microseconds) %}
    make_timestamp(cast({{ microseconds }} as bigint))
{% endmacro %}

{% macro duckdb__instant_from_microseconds(microseconds) %}
    make_timestamptz(cast({{ microseconds }} as bigint))
{% endmacro %}

{% macro duckdb__wall_clock(instant, timezone) %} timezone({{ timezone }}, {{ instant }}) {% endmacro %}

{% macro duckdb__instant(wall_clock, timezone) %} timezone({{ timezone }}, {{ wall_clock }}) {% endmacro %}

{% macro duckdb__parse_instant(text) %} try_cast({{ text }} as timestamptz) {% endmacro %}

{% macro duckdb__window_start(time, grain) %}
    cast(date_trunc('{{ grain }}', {{ time }}) as timestamp)
{% endmacro %}

{% macro duckdb__add_windows(time, count, grain) %}
    ({{ time }} + cast({{ count }} as integer) * cast('1 ' || {{ grain }} as interval))
{% endmacro %}

{% macro duckdb__weekday(time) %} isodow({{ time }}) {% endmacro %}

{# Comparisons and `isnan` get answered from a Parquet file's statistics, which leave NaN out. This does not. #}
{% macro duckdb__is_finite(number) %} isfinite({{ number }}) {% endmacro %}
