{# Each relation of labels that can be read in this build. #}
{% macro label_feeds() %}
    {% set inputs, feeds = driftgauge.readable_inputs(), [] %}
    {% for monitor in driftgauge.known_monitors() if monitor.is_configured %}
        {% for source, setting in monitor.label_relations.items() %}
            {% set input = inputs.get((monitor.name, source)) %}
            {% if input and not input.broken_columns %}
                {% do feeds.append({"monitor": monitor, "source": source, "setting": setting, "input": input}) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return(feeds) }}
{% endmacro %}


{#
    A feed's typed rows. `known_on` counts days since 1970, and is 0 without a time. `first_day` only lets the
    engine skip files. `checksum` and `is_blank` are read for every label in every build, so they avoid casts.
#}
{% macro label_rows(feed, first_day=0) %}
    {% set monitor, columns, day = feed.monitor, feed.input.columns, 86400000000 %}
    {% set id, label = columns[feed.setting.id], columns[monitor.label] %}
    {% set typed_id, typed_label = driftgauge.as_id(id), driftgauge.as_outcome(label, monitor.task) %}
    {% set clock = driftgauge.clock(columns.get(feed.setting.known_at), monitor.timezone) %}
    select
        *,
        {{ driftgauge.local_time(clock, "ticks", monitor.timezone) }} as known_at,
        coalesce({{ driftgauge.divide_whole("ticks", day) }}, 0) as known_on
    from
        (
            select
                {{ typed_id }} as request_id,
                {{ typed_label }} as label,
                {{ clock.ticks }} as ticks,
                {{ driftgauge.checksum([id.sql, label.sql, clock.ticks, driftgauge.literal(monitor.task)]) }}
                as checksum,
                {{ id.sql if id.family == "integer" else typed_id }} is null
                or {{ label.sql if label.family == "integer" else typed_label }} is null as is_blank
            from {{ feed.input.sql }} as given
            {% if clock.bound and first_day > 0 %}
                where {{ clock.raw }} >= {{ clock.bound.replace("{}", (first_day * day) | string) }}
            {% endif %}
        ) as typed
    where coalesce(ticks <= {{ monitor.as_of.utc if clock.is_utc else monitor.as_of.local }}, true)
{% endmacro %}
