{# These run in the session that driftgauge/spark_session.py sets up, whose time zone is UTC. #}
{# Spark reads backslashes as escapes, and fills in ${name} even between quotes. #}
{% macro spark__literal(text) %}
    {{ return("'" ~ text | replace("\\", "\\\\") | replace("'", "\\'") | replace("${", "$\\{") ~ "'") }}
{% endmacro %}

{% macro spark__identifier(name) %} {{ return("`" ~ name | replace("`", "``") ~ "`") }} {% endmacro %}

{% macro spark__column_type(declared) %}
    {{ return(declared | replace("timestamp", "timestamp_ntz")) }}
{% endmacro %}

{% macro spark__array(items) %} array({{ items | join(", ") }}) {% endmacro %}

{% macro spark__element(array, position) %}
    get({{ array }}, cast({{ position }} as integer) - 1)
{% endmacro %}

{% macro spark__array_length(array) %} array_size({{ array }}) {% endmacro %}

{% macro spark__array_max(array) %} array_max({{ array }}) {% endmacro %}

{% macro spark__array_position(array, value) %}
    nullif(array_position({{ array }}, {{ value }}), 0)
{% endmacro %}

{% macro spark__count_equal(array, value) %}
    (array_size({{ array }}) - array_size(array_remove({{ array }}, {{ value }})))
{% endmacro %}

{% macro spark__collect(value) %} collect_list({{ value }}) {% endmacro %}

{% macro spark__struct(fields) %}
    named_struct(
        {% for name, value in fields.items() %}
            '{{ name }}', {{ value }}{{ ", " if not loop.last }}
        {% endfor %}
    )
{% endmacro %}

{% macro spark__explode(array) %} explode({{ array }}) {% endmacro %}

{# Left alone, `sequence` would count down. #}
{% macro spark__numbers(first, last) %}
    case when {{ first }} <= {{ last }} then sequence(cast({{ first }} as bigint), {{ last }}) end
{% endmacro %}

{% macro spark__quantiles(value, fractions) %} percentile({{ value }}, {{ fractions }}) {% endmacro %}

{% macro spark__checksum(values) %} shiftrightunsigned(xxhash64({{ values | join(", ") }}), 40) {% endmacro %}

{% macro spark__join_text(text, order, separator) %}
    listagg({{ text }}, '{{ separator }}') within group (order by {{ order }})
{% endmacro %}

{# Piece by piece, because Java's printf spells out a NULL, and keeps the trailing zeros of %g. #}
{% macro spark__format(template, values) %}
    {% set pieces, left = [], values | reverse | list %}
    {% for piece in modules.re.split("(%[-+,.0-9]*[a-z%])", template) if piece %}
        {% if piece == "%%" %} {% do pieces.append("'%'") %}
        {% elif not piece.startswith("%") %} {% do pieces.append(driftgauge.literal(piece)) %}
        {% elif piece in ["%s", "%d"] %} {% do pieces.append("cast(" ~ left.pop() ~ " as string)") %}
        {% else %}
            {% set value = left.pop() %}
            {% set text = "format_string('" ~ piece ~ "', " ~ value ~ ")" %}
            {% if piece.endswith("g") %}
                {% set text = "regexp_replace(" ~ text ~ ", '(?:[.]0*|([.][0-9]*[1-9])0*)(e|$)', '$1$2')" %}
            {% endif %}
            {% do pieces.append("case when (" ~ value ~ ") is not null then " ~ text ~ " end") %}
        {% endif %}
    {% endfor %}
    concat({{ pieces | join(", ") }})
{% endmacro %}

{% macro spark__matches(text, pattern) %}
    regexp_like({{ text }}, {{ driftgauge.literal(pattern) }})
{% endmacro %}

{% macro spark__captured(text, pattern) %}
    regexp_extract({{ text }}, {{ driftgauge.literal(pattern) }}, 1)
{% endmacro %}

{% macro spark__divide_whole(dividend, divisor) %} div({{ dividend }}, {{ divisor }}) {% endmacro %}

{% macro spark__microseconds_of(time) %} unix_micros(cast({{ time }} as timestamp_ltz)) {% endmacro %}

{% macro spark__from_microseconds(microseconds) %}
    cast(timestamp_micros(cast({{ microseconds }} as bigint)) as timestamp_ntz)
{% endmacro %}

{% macro spark__instant_from_microseconds(microseconds) %}
    timestamp_micros(cast({{ microseconds }} as bigint))
{% endmacro %}

{% macro spark__wall_clock(instant, timezone) %}
    convert_timezone('UTC', {{ timezone }}, cast({{ instant }} as timestamp_ntz))
{% endmacro %}

{% macro spark__instant(wall_clock, timezone) %}
    cast(convert_timezone({{ timezone }}, 'UTC', {{ wall_clock }}) as timestamp_ltz)
{% endmacro %}

{% macro spark__parse_instant(text) %} try_cast({{ text }} as timestamp_ltz) {% endmacro %}

{% macro spark__window_start(time, grain) %}
    cast(date_trunc('{{ grain }}', {{ time }}) as timestamp_ntz)
{% endmacro %}

{% macro spark__add_windows(time, count, grain) %}
    case
        {{ grain }}
        {% for unit in ["hour", "day", "week", "month"] %}
            when '{{ unit }}' then timestampadd({{ unit }}, cast({{ count }} as integer), {{ time }})
        {% endfor %}
    end
{% endmacro %}

{% macro spark__weekday(time) %} (weekday({{ time }}) + 1) {% endmacro %}

{% macro spark__is_finite(number) %}(abs({{ number }}) < cast('inf' as double)) {% endmacro %}
