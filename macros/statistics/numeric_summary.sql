{# The aggregates of one numeric column, whose usable values are under its key and the rest under raw_<key>. #}
{% macro numeric_summary(column, bins) %}
    {% set value, below, outside = column.key, [], [] %}
    {% for bin in bins %}
        {% do below.append("count_if(%s %s %.17e)" | format(value, "<=" if bin.includes_upper else "<", bin.upper_bound)) %}
    {% endfor %}
    {% set range = column.bounds or ({"min": bins[0].minimum, "max": bins[0].maximum} if bins else {}) %}
    {% for side, operator in [("min", "<"), ("max", ">")] if side in range %}
        {% do outside.append("%s %s %.17e" | format(value, operator, range[side])) %}
    {% endfor %}
    {% set has_quantiles = column.role in ["output", "latency"] %}
    {{
        return(
            driftgauge.struct(
                {
                    "column_key": "'" ~ value ~ "'",
                    "present_count": "count(raw_" ~ value ~ ")",
                    "value_count": "count(" ~ value ~ ")",
                    "out_of_range_count": "cast(" ~ ("coalesce(count_if(" ~ outside | join(" or ") ~ "), 0)" if outside else "null") ~ " as bigint)",
                    "mean": "avg(" ~ value ~ ")",
                    "stddev": "stddev_samp(" ~ value ~ ")",
                    "quantiles": driftgauge.quantiles(value, driftgauge.array(driftgauge.quantile_levels()))
                    if has_quantiles else "null",
                    "counts_below": "cast(" ~ (driftgauge.array(below) if bins else "null") ~ " as " ~ driftgauge.column_type("array<bigint>") ~ ")",
                }
            )
        )
    }}
{% endmacro %}


{# p10, p50, p90 and p99, then the levels that bound p99 from below at different sample sizes. #}
{% macro quantile_levels() %}
    {{ return(["0.1e0", "0.5e0", "0.9e0", "0.99e0", "0.93e0", "0.95e0", "0.96e0", "0.97e0", "0.98e0", "0.985e0", "0.988e0"]) }}
{% endmacro %}
