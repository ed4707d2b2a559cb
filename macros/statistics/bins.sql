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


{#
    A bin's term of the PSI, from the columns share, reference_share, value_count and reference_size.
    A bin that is empty on one side is given half a row there, but never more than the other side's share.
#}
{% macro psi_term() %}
    {% set p = "case when share = 0 then least(0.5e0 / value_count, reference_share) else share end" %}
    {% set q = "case when reference_share = 0 then least(0.5e0 / reference_size, share) else reference_share end" %}
    case
        when share + reference_share > 0
        then ({{ p }} - {{ q }}) * ln({{ p }} / {{ q }})
        when share + reference_share = 0
        then 0e0
    end
{% endmacro %}
