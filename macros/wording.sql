{# A number to so many significant digits, without trailing zeros. #}
{% macro number_text(number, digits=3) %}
    {% set text = driftgauge.format("%." ~ digits ~ "g", ["cast(" ~ number ~ " as double) + 0e0"]) %}
    case
        when abs({{ number }}) between 999 and 1e15 and abs({{ number }}) >= {{ 10 ** digits - 1 }}
        then cast(cast(round({{ number }}) as bigint) as string)
        else {{ text }}
    end
{% endmacro %}


{% macro percent(fraction) %} ({{ driftgauge.number_text("100 * (" ~ fraction ~ ")") }} || '%') {% endmacro %}
