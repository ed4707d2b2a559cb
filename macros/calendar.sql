{% macro days_between(earlier, later) %}
    (({{ driftgauge.microseconds_of(later) }} - {{ driftgauge.microseconds_of(earlier) }}) / 864e8)
{% endmacro %}


{# A window's usual length. #}
{% macro window_days(grain) %}
    case {{ grain }} when 'hour' then 1e0 / 24 when 'day' then 1e0 when 'week' then 7e0 else 30.4375e0 end
{% endmacro %}


{# The windows that count as alike under a monitor's `season`. #}
{% macro season_of(season, window_start) %}
    case
        when {{ window_start }} = {{ driftgauge.undated() }}
        then 'undated'
        when {{ season }} = 'hour'
        then cast(hour({{ window_start }}) as string)
        when {{ season }} = 'weekday'
        then cast({{ driftgauge.weekday(window_start) }} as string)
        when {{ season }} = 'weekend'
        then cast({{ driftgauge.weekday(window_start) }} >= 6 as string)
    end
{% endmacro %}


{# Engines disagree on a wall-clock time that occurs twice, so the earlier of the two is chosen here. #}
{% macro first_instant(time, timezone="timezone") %}
    {% set hour_earlier = driftgauge.instant(time, timezone) ~ " - interval '1' hour" %}
    case
        when {{ driftgauge.wall_clock(hour_earlier, timezone) }} = {{ time }}
        then {{ hour_earlier }}
        else {{ driftgauge.instant(time, timezone) }}
    end
{% endmacro %}
