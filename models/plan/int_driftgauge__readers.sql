-- The SQL that this build read each log and reference by, for `driftgauge evidently`. Columns go by key.
{% set rows = [] %}
{% for monitor, source, input in driftgauge.feeds() %}
    {% set columns = [] %}
    {% for column in monitor.columns if column.role in ["feature", "output", "positive"] and driftgauge.can_read(input, column.reads) %}
        {% do columns.append(column) %}
    {% endfor %}
    {% set clock = driftgauge.clock(input.columns.get(monitor.timestamp), monitor.timezone) %}
    {% set sql %}
        select *, case when bucket >= 0 then {{ driftgauge.local_time(clock, "ticks", monitor.timezone) }} end as local_time
        from ({{ driftgauge.typed_rows(monitor, source, input, columns, with_outcomes=true) }}) as typed
    {% endset %}
    {% do rows.append([monitor.name, source, sql]) %}
{% endfor %}

{{ driftgauge.literal_rows({"monitor": "string", "source": "string", "rows_sql": "string"}, rows) }}
