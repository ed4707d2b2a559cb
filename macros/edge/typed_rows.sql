{#
    A user's wide table as plain typed columns: the time, each of `columns` under its key, and each of `slices`
    as slice_0, slice_1 and so on. With `with_outcomes`, also the id, the model's outputs and the label.
#}
{% macro typed_rows(monitor, source, input, columns=[], slices=[], with_outcomes=false) %}
    {% set clock = driftgauge.clock(input.columns.get(monitor.timestamp), monitor.timezone) %}
    {% set has_scores = monitor.scores and driftgauge.can_read(input, driftgauge.output_reads(monitor.scores)) %}
    select
        {% for column in columns %}
            {{ driftgauge.watched_value(monitor, column, input) }} as {{ column.key }},
        {% endfor %}
        {% for slice in slices %}
            {{ driftgauge.slice_value(slice, input) }} as slice_{{ loop.index0 }},
        {% endfor %}
        {% if with_outcomes %}
            {% set id, score, prediction, label = (
                input.columns.get(monitor.id), input.columns.get(monitor.score),
                input.columns.get(monitor.prediction), input.columns.get(monitor.label),
            ) %}
            {{ driftgauge.as_id(id) if id else "cast(null as string)" }} as request_id,
            {{ driftgauge.as_number(score) if score else "cast(null as double)" }} as score,
            {{ "driftgauge_scores" if has_scores else "cast(null as " ~ driftgauge.column_type("array<double>") ~ ")" }}
            as scores,
            {{ driftgauge.as_outcome(prediction, monitor.task) if prediction else "cast(null as string)" }}
            as prediction,
            {{ driftgauge.as_outcome(label, monitor.task) if label else "cast(null as string)" }} as label,
        {% endif %}
        {{ clock.raw }} as raw_time,
        driftgauge_ticks as ticks,
        {{ driftgauge.bucket("driftgauge_ticks", clock, monitor, source) }} as bucket
    from
        (
            select
                *,
                {% if has_scores %}
                    {{ driftgauge.as_scores(monitor.scores, monitor.classes, input) }} as driftgauge_scores,
                {% endif %}
                {{ clock.ticks }} as driftgauge_ticks
            from {{ input.sql }} as given
        ) as timed
{% endmacro %}


{% macro slice_value(slice, input) %}
    {% if slice.column %}
        {% set column = input.columns[slice.column] %}
        coalesce(
            {{ driftgauge.as_id(column) if slice.is_version else driftgauge.as_category(column) }}, '(null)'
        )
    {% else %} 'all'
    {% endif %}
{% endmacro %}


{# The slices whose column this input has. #}
{% macro readable_slices(monitor, input) %}
    {{ return(monitor.slices[:1] + monitor.slices[1:] | selectattr("column", "in", input.columns) | list) }}
{% endmacro %}


{# The scans of this build that measure one kind of part, leaving out those of monitors that broke a limit. #}
{% macro scans(kind) %}
    {% set scans = driftgauge.fetch(
        "select * from " ~ ref("int_driftgauge__allowed_scans").render() ~ " where kind = '" ~ kind ~ "' order by scan_id"
    ) %}
    {% for scan in scans %}
        {% do scan.update(columns=fromjson(scan.columns), layout=fromjson(scan.layout)) %}
    {% endfor %}
    {{ return(scans) }}
{% endmacro %}
