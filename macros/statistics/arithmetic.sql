{# NULL, and never an error or infinity, where the denominator is 0. #}
{% macro ratio(numerator, denominator) %}
    (cast({{ numerator }} as double) / nullif({{ denominator }}, 0))
{% endmacro %}


{# The share of all rows in which a flag is set. A row that logged nothing did not set it. #}
{% macro flag_rate(prefix="") %}
    {{ driftgauge.ratio("round(coalesce(" ~ prefix ~ "mean, 0) * " ~ prefix ~ "value_count)", prefix ~ "row_count") }}
{% endmacro %}
