{# The rows of `counts` that fall in a bin. A numeric column's `bin_counts` are running totals, without the last. #}
{% macro bin_count(counts, bins) %}
    {% set at = "cast(" ~ bins ~ ".bin_index + 1 as integer)" %}
    case
        when {{ counts }}.value_count = 0
        then 0
        when {{ bins }}.bin_kind <> 'range'
        then {{ driftgauge.element(counts ~ ".bin_counts", at) }}
        else
            coalesce({{ driftgauge.element(counts ~ ".bin_counts", at) }}, {{ counts }}.value_count) - case
                when {{ bins }}.bin_index > 0
                then {{ driftgauge.element(counts ~ ".bin_counts", at ~ " - 1") }}
                else 0
            end
    end
{% endmacro %}


{% macro drift_level(psi, threshold) %}
    case
        when {{ psi }} > {{ threshold }}
        then 'high'
        when {{ psi }} > 0.1
        then 'moderate'
        when {{ psi }} is not null
        then 'none'
    end
{% endmacro %}
