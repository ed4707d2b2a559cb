{# Fails if the column holds values that the monitor's reference lacks, more often than the reference itself meets them. #}
{% test no_unseen_categories(model, column_name, monitor, threshold=none) %}
    {{ driftgauge.against_reference(model, column_name, monitor, "unseen_categories", threshold) }}
    {{ driftgauge.rate_test("unseen_categories", "totals.unseen_count", "baseline.unseen_count") }}
{% endtest %}
