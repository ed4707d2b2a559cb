{# How a user's column, of whatever type, becomes a value. `column` has its `sql` and its type's `family`. #}
{% macro as_number(column) %}
    {% if column.family == "text" %}
        case
            when lower(trim({{ column.sql }})) not in ('', 'na', 'n/a', 'null')
            then coalesce(try_cast({{ column.sql }} as double), cast('NaN' as double))
        end
    {% else %} {{ return("cast(" ~ column.sql ~ " as double)") }}
    {% endif %}
{% endmacro %}


{# False for NaN and infinity, and for values whose squares would overflow. #}
{% macro is_usable(number) %}
    ({{ driftgauge.is_finite(number) }} and abs({{ number }}) < 1e150)
{% endmacro %}


{# With `is_loose`, text that spells a number or a truth value is written as those types are. #}
{% macro as_category(column, is_loose=none) %}
    {% set sql = column.sql %}
    {% if column.family == "boolean" %} case when {{ sql }} then '1' when not {{ sql }} then '0' end
    {% elif column.family in ["double", "float", "decimal"] %}
        case
            when not {{ driftgauge.is_finite("cast(" ~ sql ~ " as double)") }}
            then null
            when abs({{ sql }}) < 9e18 and {{ sql }} = floor({{ sql }})
            then cast(cast({{ sql }} as bigint) as string)
            {% if column.family == "decimal" %}
                when {{ sql }} = floor({{ sql }}) then cast(cast({{ sql }} as decimal(38, 0)) as string)
            {% endif %}
            else cast({{ sql if column.family == "float" else "cast(" ~ sql ~ " as double)" }} as string)
        end
    {% elif column.family == "text" and (column.is_loose if is_loose is none else is_loose) %}
        case
            when {{ sql }} in ('true', 'True', 'TRUE')
            then '1'
            when {{ sql }} in ('false', 'False', 'FALSE')
            then '0'
            when {{ sql }} like '%0' and {{ driftgauge.matches(sql, "^-?(0|[1-9][0-9]*)[.,]0+$") }}
            then {{ driftgauge.captured(sql, "^(-?[0-9]+)") }}
            else {{ sql }}
        end
    {% else %} cast({{ sql }} as string)
    {% endif %}
{% endmacro %}


{% macro as_id(column) %} {{ return(driftgauge.as_category(column, is_loose=false)) }} {% endmacro %}


{% macro as_flag(column) %}
    {% if column.family == "text" %}
        case
            when lower(trim({{ column.sql }})) in ('true', 't', 'yes', 'y', '1', '1.0')
            then 1e0
            when lower(trim({{ column.sql }})) in ('false', 'f', 'no', 'n', '0', '0.0')
            then 0e0
            when trim({{ column.sql }}) <> ''
            then cast('NaN' as double)
        end
    {% else %} abs(sign(cast({{ column.sql }} as double))) * (1e0 + 0e0 * cast({{ column.sql }} as double))
    {% endif %}
{% endmacro %}


{# A label or a predicted value, as text. Blank text and NaN are no label, and nor is NA where it cannot be a class. #}
{% macro as_outcome(column, task) %}
    {% if task == "regression" %}
        {% set number = driftgauge.as_number(column) %}
        case when {{ driftgauge.is_usable(number) }} then cast({{ number }} as string) end
    {% elif column.family == "text" %}
        case
            when
                lower(trim({{ column.sql }}))
                not in ({{ "'', 'na', 'n/a', 'null', 'nan'" if task == "binary" else "''" }})
            then trim({{ driftgauge.as_category(column, is_loose=true) }})
        end
    {% else %} {{ driftgauge.as_category(column) }}
    {% endif %}
{% endmacro %}


{# The lower-case texts that mean the positive class. YAML reads an unquoted yes or no as a truth value. #}
{% macro positive_texts(positive) %}
    {% if positive is boolean %} {{ return(["1", "yes"] if positive else ["0", "no"]) }} {% endif %}
    {% set text = driftgauge.class_name(positive) | trim | lower %}
    {{ return([{"true": "1", "false": "0", "1.0": "1", "0.0": "0"}.get(text, text)]) }}
{% endmacro %}
