-- How often each value of each categorical column occurs: one pass over the wide table for each scan.
{{
    driftgauge.literal_rows(
        {
            "scan_id": "bigint", "window_start": "timestamp", "slice_value": "string", "column_key": "string",
            "value": "string", "row_count": "bigint",
        }
    )
}}
{% for scan in driftgauge.scans("categorical") %}
    {% set keys = scan.columns | map(attribute="key") | list %}
    {{ driftgauge.next_branch() }}
    select
        {{ scan.scan_id }},
        window_start,
        slice_0,
        case {% for key in keys %} when grouping({{ key }}) = 0 then '{{ key }}' {% endfor %} end,
        coalesce({{ keys | join(", ") }}, null),
        count(*)
    from ({{ scan.rows_sql }}) as scanned
    group by
        grouping sets (
            {% for key in keys %}(window_start, slice_0, {{ key }}){{ "," if not loop.last }}{% endfor %}
        )
{% endfor %}
