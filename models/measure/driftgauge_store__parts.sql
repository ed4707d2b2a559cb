-- The commit. Rows in the other stores count for nothing until this one insert has named their parts.
{% for store in [
    "reference_values", "reference_categories", "reference_bins", "reference_counts", "reference_vectors", "calibrators",
    "measurements", "histograms", "vector_drift", "ledger", "duplicates", "review_samples", "performance", "estimates",
] %}
-- depends_on: {{ ref("driftgauge_store__" ~ store) }}
{% endfor %}
select *
from {{ ref("int_driftgauge__planned_parts") }}
