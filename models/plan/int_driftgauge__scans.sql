-- Each scan's query, which SQL and Python models share: a user's table, typed, cut to the scan's windows.
{% set parts, buckets = ref("int_driftgauge__scanned_parts").render(), ref("int_driftgauge__scan_buckets").render() %}
{% set feeds, rows = {}, [] %}
{% for monitor, source, input in driftgauge.feeds() %}
    {% do feeds.update({(monitor.name, source): (monitor, input)}) %}
{% endfor %}

{% set scans_query %}
    select *
    from (
        select scan_id, monitor, source, reference_id, kind, slice_key, {{ driftgauge.join_text("column_key", "column_key", " ") }} as column_keys
        from (select distinct scan_id, monitor, source, reference_id, kind, slice_key, column_key from {{ parts }}) as parts
        group by scan_id, monitor, source, reference_id, kind, slice_key
    ) as scans
    inner join (
        select scan_id, min(bucket) as first_bucket, max(bucket) as last_bucket, sum(row_count) as row_count
        from {{ buckets }}
        group by scan_id
    ) as spans using (scan_id)
{% endset %}

{% for scan in driftgauge.fetch(scans_query) %}
    {% set monitor, input = feeds[(scan.monitor, scan.source)] %}
    {% set has_outcomes = scan.kind in ["ledger", "estimate"] %}
    {% set slices = driftgauge.readable_slices(monitor, input) %}
    {% set slices = slices if has_outcomes else slices | selectattr("key", "eq", scan.slice_key) | list %}
    {% set keys, columns = set((scan.column_keys or "").split()), [] %}
    {% for column in monitor.columns
        if column.key in keys or (scan.kind == "estimate" and column.role == "feature" and column.name in input.columns) %}
        {% do columns.append(column) %}
    {% endfor %}
    {% set clock = driftgauge.clock(input.columns.get(monitor.timestamp), monitor.timezone) %}
    {% set bound = clock.bound if clock.bound and scan.first_bucket >= 0 else none %}

    {% set rows_sql %}
        select typed.*, buckets.window_start, buckets.clock_offset
        from ({{ driftgauge.typed_rows(monitor, scan.source, input, columns, slices, has_outcomes) }}) as typed
        inner join (select * from {{ buckets }} where scan_id = {{ scan.scan_id }}) as buckets on typed.bucket = buckets.bucket
        {% if bound %}
            where
                typed.raw_time >= {{ bound.replace("{}", (scan.first_bucket | int * driftgauge.bucket_size()) | string) }}
                and typed.raw_time < {{ bound.replace("{}", ((scan.last_bucket | int + 1) * driftgauge.bucket_size()) | string) }}
        {% endif %}
    {% endset %}
    {% set layout = {"slices": slices | map(attribute="key") | list, "bound": bound, "bucket_size": driftgauge.bucket_size(),
        "buckets": buckets, "parts": parts,
    } %}
    {% do rows.append(
        [
            scan.scan_id, scan.monitor, scan.source, scan.reference_id, scan.kind, scan.slice_key, scan.row_count,
            tojson(columns), tojson(layout), rows_sql,
        ]
    ) %}
{% endfor %}

{{
    driftgauge.literal_rows(
        {
            "scan_id": "bigint", "monitor": "string", "source": "string", "reference_id": "string", "kind": "string",
            "slice_key": "string", "row_count": "bigint", "columns": "string", "layout": "string", "rows_sql": "string",
        },
        rows,
    )
}}
