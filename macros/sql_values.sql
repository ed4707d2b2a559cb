{# Between Jinja and SQL: a small query's rows as mappings, and Jinja's values as rows. #}
{% macro fetch(query) %}
    {% set rows = [] %}
    {% if execute and flags.WHICH in ["build", "run", "retry", "test"] %}
        {% for row in run_query(query).rows %} {% do rows.append(row.dict()) %} {% endfor %}
    {% endif %}
    {{ return(rows) }}
{% endmacro %}


{# Written with an exponent, which both engines read as a double and not as a decimal. #}
{% macro double(number) %} {{ return("%.17e" | format(number | float)) }} {% endmacro %}


{# `columns` maps names to declared types. A timestamp is given as microseconds since 1970. #}
{% macro literal_rows(columns, rows=[]) %}
    {% set quoted = {} %}
    select
        {% for name, type in columns.items() %}
            {% if type == "timestamp" %} {{ driftgauge.from_microseconds(name) }}
            {% else %} cast({{ name }} as {{ driftgauge.column_type(type) }})
            {% endif %} as {{ name }}{{ "," if not loop.last }}
        {% endfor %}
    from
        (
            values
                {%- for row in rows or [[none] * columns | length] %}
                    (
                        {%- for value in row -%}
                            {%- if value is none or value is undefined -%}null
                            {%- elif value is string -%}
                                {%- if value not in quoted %}
                                    {% do quoted.update({value: driftgauge.literal(value)}) %}
                                {% endif -%}
                                {{- quoted[value] -}}
                            {%- elif value is float -%}{{- driftgauge.double(value) -}}
                            {%- else -%}{{- value -}}
                            {%- endif -%}
                            {{- ", " if not loop.last -}}
                        {%- endfor -%}
                    ){{ "," if not loop.last }}
                {%- endfor %}
        ) as literal_rows({{ columns | join(", ") }})
    {% if not rows %} where false {% endif %}
{% endmacro %}
