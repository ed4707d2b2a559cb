-- How much each column varies between the reference's own windows. NULL where the reference has too few.
with
    windows as (
        select
            pairings.*,
            {{ driftgauge.ratio("pairings.row_count - pairings.value_count", "pairings.row_count") }}
            as missing_rate,
            {{ driftgauge.ratio("pairings.unseen_count", "pairings.row_count") }} as unseen_rate,
            case
                when pairings.column_role in ('flag', 'proxy', 'decode_failed')
                then {{ driftgauge.flag_rate("pairings.") }}
            end as flag_rate,
            psi.psi - (psi.bin_count - 1) * psi.inverse_size as excess_psi,
            2 * (psi.bin_count - 1) * power(psi.inverse_size, 2) as psi_variance,
            psi.gained_share
        from {{ ref("int_driftgauge__pairings") }} as pairings
        left join {{ ref("int_driftgauge__psi") }} as psi on pairings.row_id = psi.row_id
        where pairings.source = 'reference'
    )

select
    reference_id,
    column_key,
    slice_key,
    slice_value,
    {% for name in ["missing", "unseen", "flag"] %}
        {% set rate = name ~ "_rate" %}
        {{ driftgauge.spread(rate, rate ~ " * (1 - " ~ rate ~ ") / row_count") }} as {{ name ~ "_spread" }},
    {% endfor %}
    {{ driftgauge.spread("excess_psi", "psi_variance") }} as psi_spread,
    case
        when count(excess_psi) >= {{ driftgauge.limit("fewest_reference_windows") }}
        then greatest(avg(excess_psi), 0)
    end as usual_psi,
    bool_or(coalesce(stddev = 0, gained_share >= 0.995)) as is_ever_constant
from windows
group by reference_id, column_key, slice_key, slice_value
