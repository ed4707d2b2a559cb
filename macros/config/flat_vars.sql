{# `driftgauge_as_of` as microseconds since 1970, in UTC and on the wall clock of a time zone. #}
{% macro as_of(timezone) %}
    {% set given = var("driftgauge_as_of", var("driftgauge_demo_as_of") if driftgauge.is_demo() else none) %}
    {% set zone, datetime = modules.pytz.timezone(timezone), modules.datetime.datetime %}
    {% set text = (given or run_started_at) | string %}
    {% set clock = "([ T]([01]\\d|2[0-3]):[0-5]\\d(:[0-5]\\d(\\.\\d+)?)?(Z|[+-][01]\\d(:?[0-5]\\d)?)?)?" %}
    {% if not (driftgauge.is_date(text[:10]) and modules.re.fullmatch(clock, text[10:])) %}
        {% do driftgauge.refuse(
            "`driftgauge_as_of`", "it must be a time such as 2026-03-01 or 2026-03-01T12:00:00, not '" ~ text ~ "'."
        ) %}
    {% endif %}
    {% set moment = datetime.fromisoformat(text) %}
    {% set moment = moment.astimezone(zone) if moment.tzinfo else zone.localize(moment) %}
    {% set local = driftgauge.microseconds(moment.replace(tzinfo=none).isoformat()) %}
    {{ return({"local": local, "utc": local - moment.utcoffset().total_seconds() | int * 1000000}) }}
{% endmacro %}


{% macro microseconds(iso_text, days_later=0) %}
    {% set datetime, timedelta = modules.datetime.datetime, modules.datetime.timedelta %}
    {% set elapsed = datetime.fromisoformat(iso_text) + timedelta(days_later) - datetime(1970, 1, 1) %}
    {{ return(elapsed // timedelta(microseconds=1)) }}
{% endmacro %}


{% macro lookback_days() %} {{ return(var("driftgauge_lookback_days", 3)) }} {% endmacro %}


{% macro rows_at_once() %} {{ return(var("driftgauge_rows_at_once", 6000000)) }} {% endmacro %}


{% macro check_flat_vars(monitors) %}
    {% set restate = var("driftgauge_restate", none) %}
    {% set names = monitors | map(attribute="name") | list %}
    {% do driftgauge.check_shape(
        "vars",
        {
            "driftgauge_lookback_days": driftgauge.lookback_days(),
            "driftgauge_fail_on": var("driftgauge_fail_on", none),
            "driftgauge_publish_dir": var("driftgauge_publish_dir", none),
            "driftgauge_restate": restate,
            "driftgauge_rows_at_once": driftgauge.rows_at_once(),
        },
        {
            "driftgauge_lookback_days": "amount",
            "driftgauge_fail_on": ["never", "page", "ticket"],
            "driftgauge_publish_dir": "text",
            "driftgauge_restate": {"monitor": names or "text", "from": "date", "to": "date"},
            "driftgauge_rows_at_once": "count",
        },
    ) %}
    {% if restate %}
        {% do driftgauge.require("vars", restate, ["monitor", "from", "to"], "driftgauge_restate.") %}
        {% if restate["from"] | string > restate["to"] | string %}
            {% do driftgauge.refuse("vars", "`driftgauge_restate.from` is after `driftgauge_restate.to`.") %}
        {% endif %}
    {% endif %}
{% endmacro %}
