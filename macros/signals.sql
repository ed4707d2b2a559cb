{# The columns that every family of signals gives. A slice has a row only where its effect is large. #}
{% macro signal_columns() %}
    {{ return("monitor, window_start, slice_key, slice_value, rule, subject, value, threshold, is_large, is_breach, finding") }}
{% endmacro %}


{% macro pipeline_rules() %}
    {{ return("('schema', 'null_rate', 'unseen_categories', 'broken_values', 'duplicate_ids', 'decode_failures')") }}
{% endmacro %}


{% macro input_drift_rules() %} {{ return("('feature_drift', 'embedding_drift')") }} {% endmacro %}


{# A failed test skips what is downstream of all its parents, so this waits for the last step. #}
{% macro open_incidents(severities) %}
    select incidents.monitor, incidents.severity, incidents.summary
    from {{ ref("driftgauge__incidents") }} as incidents
    inner join {{ ref("driftgauge__status") }} as status on incidents.monitor = status.monitor
    cross join {{ ref("int_driftgauge__finish") }} as finish
    where
        status.is_configured
        and incidents.resolved_window_start is null
        and incidents.severity in ('{{ severities | join("', '") }}')
{% endmacro %}
