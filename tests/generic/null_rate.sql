{# Fails if the column is NULL or unusable far more often than in the monitor's reference. #}
{% test null_rate(model, column_name, monitor, threshold=none) %}
    {{ driftgauge.against_reference(model, column_name, monitor, "null_rate", threshold) }}
    {{ driftgauge.rate_test("null_rate", "totals.row_count - totals.value_count", "baseline.row_count - baseline.value_count") }}
{% endtest %}
