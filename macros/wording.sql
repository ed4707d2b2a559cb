{# A number to so many significant digits, without trailing zeros, and large ones in full. #}
{% macro number_text(number, digits=3) %}
    case
        when abs({{ number }}) between {{ 10 ** digits - 1 }} and 1e15
        then cast(cast(round({{ number }}) as bigint) as string)
        {# Engines round a half differently, so it is nudged away from zero first. #}
        else
            {{ driftgauge.format("%." ~ digits ~ "g", ["cast(" ~ number ~ " as double) * 1.00000000000001e0 + 0e0"]) }}
    end
{% endmacro %}


{% macro date_text(time) %}
    {% set months = "'January', 'February', 'March', 'April', 'May', 'June', 'July', 'August', 'September', 'October', 'November', 'December'" %}
    (
        cast(day({{ time }}) as string)
        || ' '
        || {{ driftgauge.element(driftgauge.array([months]), "month(" ~ time ~ ")") }}
        || ' '
        || cast(year({{ time }}) as string)
        || case
            when hour({{ time }}) > 0
            then ' ' || lpad(cast(hour({{ time }}) as string), 2, '0') || ':00'
            else ''
        end
    )
{% endmacro %}


{# SQL for a sentence. In the template, {x} is text, {x:n} a number, {x:N} an exact one, {x:%} a rate and {x:d} a date. #}
{% macro sentence(template) %}
    {% set pieces = [] %}
    {% for text, value, style in modules.re.findall("([^{]*)(?:{([^:}]+):?(.?)})?", template) %}
        {% if text %} {% do pieces.append(driftgauge.literal(text)) %} {% endif %}
        {% if style in ["n", "N"] %}
            {% do pieces.append(driftgauge.number_text(value, 3 if style == "n" else 12)) %}
        {% elif style == "%" %}
            {% do pieces.append(driftgauge.number_text("100 * (" ~ value ~ ")") ~ " || '%'") %}
        {% elif style == "d" %} {% do pieces.append(driftgauge.date_text(value)) %}
        {% elif value %} {% do pieces.append("cast(" ~ value ~ " as string)") %}
        {% endif %}
    {% endfor %}
    {{ return("(" ~ pieces | join(" || ") ~ ")") }}
{% endmacro %}


{# An aggregate: the first few names, by the column `place`, and a count of the rest. #}
{% macro list_of_names(name, most=6) %}
    {{ driftgauge.join_text("case when place <= " ~ most ~ " then '`' || " ~ name ~ " || '`' end", "place", ", ") }}
    || case
        when count(*) > {{ most }} then ' and ' || cast(count(*) - {{ most }} as string) || ' more' else ''
    end
{% endmacro %}


{% macro metric_text(metric) %}
    case
        when {{ metric }} in ('auc', 'mae', 'rmse', 'f1', 'r2')
        then upper({{ metric }})
        else replace({{ metric }}, '_', ' ')
    end
{% endmacro %}
