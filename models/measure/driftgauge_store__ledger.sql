-- Each prediction's id, time, slices and outputs, kept so that a label still joins once its log row is gone.
{% set parts = ref("int_driftgauge__scanned_parts") %}
{{ driftgauge.literal_rows(driftgauge.declared_columns(model) if execute else {}) }}
{% for scan in driftgauge.scans("ledger") %}
    {% set slices = [] %}
    {% for _ in scan.layout.slices[1:] %} {% do slices.append("scanned.slice_" ~ loop.index) %} {% endfor %}
    {{ driftgauge.next_branch() }}
    select
        parts.part_id,
        scanned.window_start,
        scanned.request_id,
        {{ driftgauge.from_microseconds("scanned.ticks + scanned.clock_offset") }},
        {{ driftgauge.array(slices) if slices else "null" }},
        scanned.score,
        scanned.scores,
        scanned.prediction,
        scanned.label
    from ({{ scan.rows_sql }}) as scanned
    inner join
        (select part_id, window_start from {{ parts }} where scan_id = {{ scan.scan_id }}) as parts
        on {{ "scanned.window_start = parts.window_start" if scan.source == "log" else "true" }}
{% endfor %}
