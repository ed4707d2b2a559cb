{# Each relation of labels that can be read in this build, with its rows as (request_id, label, known_at, known_on). #}
{% macro label_feeds() %}
    {% set inputs, feeds = driftgauge.readable_inputs(), [] %}
    {% for monitor in driftgauge.known_monitors() if monitor.is_configured %}
        {% for source, setting in monitor.label_relations.items() %}
            {% set input = inputs.get((monitor.name, source)) %}
            {% if input and not input.broken_columns %}
                {% set clock = driftgauge.clock(input.columns.get(setting.known_at), monitor.timezone) %}
                {% set rows %}
                    select
                        request_id,
                        label,
                        ticks,
                        {{ driftgauge.local_time(clock, "ticks", monitor.timezone) }} as known_at,
                        coalesce({{ driftgauge.divide_whole("ticks", 86400000000) }}, 0) as known_on
                    from (
                        select
                            {{ driftgauge.as_id(input.columns[setting.id]) }} as request_id,
                            {{ driftgauge.as_outcome(input.columns[monitor.label], monitor.task) }} as label,
                            {{ clock.ticks }} as ticks
                        from {{ input.sql }} as given
                    ) as typed
                    where coalesce(ticks <= {{ monitor.as_of.utc if clock.is_utc else monitor.as_of.local }}, true)
                {% endset %}
                {% do feeds.append({"monitor": monitor, "source": source, "rows_sql": rows}) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return(feeds) }}
{% endmacro %}
