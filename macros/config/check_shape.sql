{# Stops the build. `owner` is, say, "monitor 'churn'". #}
{% macro refuse(owner, problem) %}
    {% do exceptions.raise_compiler_error("driftgauge: " ~ owner ~ ": " ~ problem) %}
{% endmacro %}


{# The option that shares the most letters and letter pairs with a mistyped word. #}
{% macro nearest(word, options) %}
    {% set pieces = [] %}
    {% for text in [word] + options | list %}
        {% set padded = ("^" ~ text ~ "$") | lower | list %}
        {% do pieces.append(set(padded + zip(padded, padded[1:]) | list)) %}
    {% endfor %}
    {% set scored = [] %}
    {% for option in options %}
        {% set theirs = pieces[loop.index] %}
        {% do scored.append((pieces[0].intersection(theirs) | length / pieces[0].union(theirs) | length, option)) %}
    {% endfor %}
    {{ return((scored | max(attribute=0))[1]) }}
{% endmacro %}


{% macro check_shape(owner, value, shape, path="") %}
    {% if shape is mapping %}
        {% if value is not mapping %}
            {% do driftgauge.refuse(
                owner,
                ("`" ~ path ~ "`" if path else "its settings") ~ " must be a mapping, not '" ~ value ~ "'."
                ~ ("" if "*" in shape else " Valid keys: " ~ shape | join(", ") ~ ".")
            ) %}
        {% endif %}
        {% for key, item in value.items() %}
            {% set prefix = path ~ "." if path else "" %}
            {% if key not in shape and "*" not in shape %}
                {% do driftgauge.refuse(
                    owner,
                    "unknown key `" ~ prefix ~ key ~ "`. Did you mean `" ~ prefix ~ driftgauge.nearest(key, shape) ~ "`?"
                ) %}
            {% elif item is not none %}
                {% do driftgauge.check_shape(owner, item, shape.get(key) or shape["*"], prefix ~ key) %}
            {% endif %}
        {% endfor %}
    {% elif shape is not string %}
        {% if value not in shape %}
            {% do driftgauge.refuse(
                owner,
                "`" ~ path ~ "` cannot be '" ~ value ~ "'. Did you mean '" ~ driftgauge.nearest(value, shape)
                ~ "'? Valid values: " ~ shape | join(", ") ~ "."
            ) %}
        {% endif %}
    {% elif shape in ["scores", "output", "sizes", "changes"] %}
        {% do driftgauge.check_compound(owner, value, shape, path) %}
    {% else %} {% do driftgauge.check_type(owner, value, shape, path) %}
    {% endif %}
{% endmacro %}


{# Settings that come in more than one form. #}
{% macro check_compound(owner, value, shape, path) %}
    {% if shape == "changes" %}
        {% do driftgauge.check_type(owner, value, "list", path) %}
        {% for change in value %}
            {% do driftgauge.check_shape(owner, change, {"date": "date", "note": "text"}, path) %}
            {% do driftgauge.require(owner, change, ["date"], path ~ ".") %}
        {% endfor %}
    {% elif shape == "sizes" %}
        {% do driftgauge.check_shape(owner, value, {"*": "count"} if value is mapping else "count", path) %}
    {% elif shape == "output" and value is string %}
        {% do driftgauge.check_type(owner, value, "name", path) %}
    {% elif value is mapping and ("classes" in value or "column" in value) %}
        {% do driftgauge.check_shape(owner, value, {"column": "name", "classes": "list"}, path) %}
        {% do driftgauge.require(owner, value, ["column", "classes"], path ~ ".") %}
    {% else %} {% do driftgauge.check_shape(owner, value, {"*": "name"}, path) %}
    {% endif %}
{% endmacro %}


{% macro check_type(owner, value, type, path) %}
    {% set is_text = value is string and value | trim != "" %}
    {% set is_number = value is number and value is not boolean and -1e300 < value < 1e300 %}
    {% set is_list = value is sequence and value is not string and value is not mapping %}
    {% set is_texts = is_list and value | reject("string") | list | length == 0 %}
    {% set holds, expected = {
        "name": (is_text, "a column's name"),
        "names": (is_texts, "a list of column names, such as [a, b]"),
        "text": (value is string and value != "", "text"),
        "list": (is_list, "a list"),
        "pair": (is_texts and value | length == 2, "[source_name, table_name]"),
        "model": (is_text or is_texts and value | length == 2, "a model's name, or [package, name]"),
        "switch": (value is boolean, "true or false"),
        "scalar": (value is not mapping and not is_list, "a single value"),
        "number": (is_number, "a number"),
        "amount": (is_number and value >= 0, "a number, 0 or more"),
        "whole": (is_number and value is integer and value >= 0, "a whole number, 0 or more"),
        "count": (is_number and value is integer and value >= 1, "a whole number, 1 or more"),
        "date": (type == "date" and driftgauge.is_date(value), "a date such as 2026-01-31"),
        "timezone": (
            type == "timezone" and is_text and value in modules.pytz.all_timezones_set,
            "a time zone such as UTC or America/New_York",
        ),
    }[type] %}
    {% if not holds %}
        {% set hint = (
            " Did you mean '" ~ driftgauge.nearest(value, modules.pytz.common_timezones) ~ "'?"
            if type == "timezone" else ""
        ) %}
        {% do driftgauge.refuse(owner, "`" ~ path ~ "` must be " ~ expected ~ ", not '" ~ value ~ "'." ~ hint) %}
    {% endif %}
{% endmacro %}


{# Jinja cannot catch the error that an impossible date would raise, so the calendar is checked first. #}
{% macro is_date(value) %}
    {% set found = modules.re.fullmatch("([12]\\d{3})-(0[1-9]|1[0-2])-([0-3]\\d)", value | string) %}
    {% if not found %} {{ return(false) }} {% endif %}
    {% set year, month, day = found.groups() | map("int") %}
    {{ return((modules.datetime.date(year, month, 1) + modules.datetime.timedelta(day - 1)).month == month) }}
{% endmacro %}


{% macro require(owner, settings, keys, prefix="") %}
    {% for key in keys if settings.get(key) is none %}
        {% do driftgauge.refuse(owner, "`" ~ prefix ~ key ~ "` is required.") %}
    {% endfor %}
{% endmacro %}
