{# Class probabilities as one array, in the order of `classes`. NULL if there are too few or too many. #}
{% macro as_scores(scores, classes, input) %}
    {% set items = [] %}
    {% if scores.classes %}
        {% set column = "cast(" ~ input.columns[scores.column].sql ~ " as " ~ driftgauge.column_type("array<double>") ~ ")" %}
        {% set order = driftgauge.score_classes(scores) %}
        {% for class in classes if order != classes %}
            {% do items.append(driftgauge.element(column, order.index(class) + 1)) %}
        {% endfor %}
        case
            when {{ driftgauge.array_length(column) }} = {{ classes | length }}
            then {{ driftgauge.array(items) if items else column }}
        end
    {% else %}
        {% for class in classes %} {% do items.append(driftgauge.as_number(input.columns[scores[class]])) %}
        {% endfor %}
        {{ driftgauge.array(items) }}
    {% endif %}
{% endmacro %}


{# The value of one entry of `watched_columns`. Entries that derive from class scores read them from `scores`. #}
{% macro watched_value(monitor, column, input) %}
    {% set name, reads_as = column.reads.items() | first %}
    {% set first = input.columns[name] %}
    {% set how, detail = column.derive or (reads_as, none) %}
    {% if how == "number" %} {{ driftgauge.as_number(first) }}
    {% elif how == "category" %} {{ driftgauge.as_category(first) }}
    {% elif how == "flag" %} {{ driftgauge.as_flag(first) }}
    {% elif how == "vector" %} {{ first.sql }}
    {% elif how == "joint" %}
        {% set items = [] %}
        {% for name in detail %} {% do items.append(driftgauge.as_number(input.columns[name])) %}
        {% endfor %}
        {{ driftgauge.array(items) }}
    {% elif how == "class_score" %} {{ driftgauge.element("driftgauge_scores", detail) }}
    {% elif how == "confidence" %} {{ driftgauge.array_max("driftgauge_scores") }}
    {% elif how == "best_class" %}
        {% set best, names = driftgauge.array_max("driftgauge_scores"), [] %}
        {% for class in detail %} {% do names.append(driftgauge.literal(class)) %}
        {% endfor %}
        case
            when {{ driftgauge.is_usable(best) }}
            then
                {{ driftgauge.element(driftgauge.array(names), driftgauge.array_position("driftgauge_scores", best)) }}
        end
    {% else %}
        {% if reads_as == "number" %}
            {% set score = driftgauge.as_number(first) %}
            {% set is_known, is_positive = driftgauge.is_usable(score), score ~ " >= " ~ driftgauge.double(detail) %}
        {% else %}
            {% set predicted, texts = driftgauge.as_outcome(first, "binary"), [] %}
            {% for text in driftgauge.positive_texts(detail) %}
                {% do texts.append(driftgauge.literal(text)) %}
            {% endfor %}
            {% set is_known, is_positive = predicted ~ " is not null", "lower(" ~ predicted ~ ") in (" ~ texts | join(", ") ~ ")" %}
        {% endif %}
        {% set yes, no = ("1e0", "0e0") if how == "positive" else ("'1'", "'0'") %}
        case when {{ is_known }} then case when {{ is_positive }} then {{ yes }} else {{ no }} end end
    {% endif %}
{% endmacro %}
