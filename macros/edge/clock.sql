{#
    How to read a time column. `ticks` is microseconds since 1970, on the wall clock unless `is_utc`.
    `bound` is a template that turns ticks back into the column's own type, so that a range of them can skip files.
#}
{% macro clock(column, timezone) %}
    {% set sql, family = (column.time_sql, column.time_family) if column else (none, none) %}
    {% if not column %} {{ return({"ticks": "cast(null as bigint)", "is_utc": false, "raw": "0"}) }}
    {% elif family in ["instant", "timestamp", "date"] %}
        {% set time = sql if family == "instant" else "cast(" ~ sql ~ " as timestamp)" %}
        {% set convert = driftgauge.instant_from_microseconds if family == "instant" else driftgauge.from_microseconds %}
        {{ return({"ticks": driftgauge.microseconds_of(time), "is_utc": family == "instant", "raw": sql, "bound": convert("{}")}) }}
    {% elif family == "text" %}
        {% set ticks %}
            case
                when {{ driftgauge.matches(sql, ":[0-9][0-9]([.][0-9]+)? ?(Z|UTC|[+-][0-9][0-9](:?[0-9][0-9])?) *$") }}
                then {{ driftgauge.wall_clock(driftgauge.parse_instant(sql), driftgauge.literal(timezone)) }}
                else try_cast({{ sql }} as timestamp)
            end
        {% endset %}
        {{ return({"ticks": driftgauge.microseconds_of(ticks), "is_utc": false, "raw": "0"}) }}
    {% endif %}
    {# An epoch number's size gives its unit: any date from 1980 on has a different size in each. #}
    {% set ticks %}
        case
            when abs({{ sql }}) < 1e11 then try_cast(floor(cast({{ sql }} as double) * 1e6) as bigint)
            when abs({{ sql }}) < 1e14 then try_cast(floor(cast({{ sql }} as double) * 1e3) as bigint)
            when abs({{ sql }}) < 1e17 then try_cast({{ sql }} as bigint)
            else {{ driftgauge.divide_whole("try_cast(" ~ sql ~ " as bigint)", 1000) }}
        end
    {% endset %}
    {{ return({"ticks": ticks, "is_utc": true, "raw": "0"}) }}
{% endmacro %}


{# Ticks as a time on the monitor's clock. #}
{% macro local_time(clock, ticks, timezone) %}
    {% if clock.is_utc and timezone != "UTC" %}
        {{ driftgauge.wall_clock(driftgauge.instant_from_microseconds(ticks), driftgauge.literal(timezone)) }}
    {% else %} {{ driftgauge.from_microseconds(ticks) }}
    {% endif %}
{% endmacro %}


{#
    Rows are placed in quarter hours by integer division, and only those are converted between time zones: every
    zone's offset is a whole number of them. Rows that belong in no window get a negative bucket.
#}
{% macro bucket_size() %} {{ return(900000000) }} {% endmacro %}


{% macro bucket(ticks, clock, monitor, source) %}
    {% set as_of = monitor.as_of.utc if clock.is_utc else monitor.as_of.local %}
    {% set tomorrow = driftgauge.microseconds(run_started_at.strftime("%Y-%m-%d"), days_later=2) %}
    {% set is_dated = source == "log" or monitor.reference["from"] %}
    case
        when
            {{ ticks }}
            between {{ driftgauge.microseconds("1980-01-01") }}
            and {{ as_of if is_dated else driftgauge.microseconds("2200-01-01") }}
        then {{ driftgauge.divide_whole(ticks, driftgauge.bucket_size()) }}
        when {{ ticks }} is null
        then -1
        when {{ ticks }} < {{ as_of }}
        then -2
        when {{ ticks }} > {{ tomorrow }}
        then -3
        else -4
    end
{% endmacro %}


{# The window of reference rows that have no time, and of results that cover the whole reference. #}
{% macro undated() %} {{ return("cast('1970-01-01' as timestamp)") }} {% endmacro %}
