-- Counts, moments and bins of each numeric column: one pass over the wide table for each scan.
-- The edges are written into the query, which is several times as fast as joining to them.
{% set bins, scans = {}, driftgauge.scans("numeric") %}
{% set bins_query = driftgauge.pending("driftgauge_store__reference_bins") ~ " and upper_bound is not null order by bin_index" %}
{% for bin in (driftgauge.fetch(bins_query) if scans else []) %}
    {% do bins.setdefault((bin.reference_id, bin.column_key), []).append(bin) %}
{% endfor %}

{{
    driftgauge.literal_rows(
        {
            "scan_id": "bigint", "window_start": "timestamp", "slice_value": "string", "row_count": "bigint",
            "column_key": "string", "present_count": "bigint", "value_count": "bigint", "out_of_range_count": "bigint",
            "mean": "double", "stddev": "double", "quantiles": "array<double>", "counts_below": "array<bigint>",
        }
    )
}}
{% for scan in scans %}
    {% set summaries = [] %}
    {% for column in scan.columns %}
        {% do summaries.append(driftgauge.numeric_summary(column, bins.get((scan.reference_id, column.key), []))) %}
    {% endfor %}
    {{ driftgauge.next_branch() }}
    select {{ scan.scan_id }}, window_start, slice_0, row_count, summary.*
    from
        (
            select window_start, slice_0, row_count, {{ driftgauge.explode("summaries") }} as summary
            from
                (
                    select
                        window_start,
                        slice_0,
                        count(*) as row_count,
                        {{ driftgauge.array(summaries) }} as summaries
                    from
                        (
                            select
                                {% for column in scan.columns %}
                                    {{ column.key }} as raw_{{ column.key }},
                                    case
                                        when {{ driftgauge.is_usable(column.key) }} then {{ column.key }}
                                    end as {{ column.key }},
                                {% endfor %}
                                window_start,
                                slice_0
                            from ({{ scan.rows_sql }}) as scanned
                        ) as cleaned
                    group by window_start, slice_0
                ) as summarised
        ) as listed
{% endfor %}
