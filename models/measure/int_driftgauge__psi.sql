-- PSI, what sampling alone would give at the 99th percentile, and the bins that gained and lost the most.
{% set counts = driftgauge.struct({"row_count": "row_count", "reference_count": "reference_count"}) %}
{# The bin's index settles ties, so that they fall the same way in every build. #}
{% set gain = "round(share - reference_share, 9) - bin_index * 1e-12" %}
with
    summed as (
        select
            row_id,
            sum(psi_term) as psi,
            sum(case when bin_kind in ('other', 'unseen') then 0 else psi_term end) as common_psi,
            sum(case when bin_kind in ('other', 'unseen') then share else 0 end) as rare_share,
            sum(
                case when bin_kind in ('other', 'unseen') then reference_share else 0 end
            ) as rare_reference_share,
            sum(row_count) as value_count,
            sum(reference_count) as reference_size,
            count(case when row_count + reference_count > 0 then 1 end) as bin_count,
            {{ driftgauge.ratio(1, "sum(row_count)") }}
            + {{ driftgauge.ratio(1, "sum(reference_count)") }} as inverse_size,
            {{ driftgauge.collect(counts) }} as bins,
            {% for name, pick in [("gained", "max_by"), ("lost", "min_by")] %}
                {{ pick }} (bin_label, {{ gain }}) as {{ name }}_bin,
                {{ pick }} (share, {{ gain }}) as {{ name }}_share,
                {{ pick }} (
                    reference_share, {{ gain }}
                ) as {{ name }}_reference_share{{ "," if not loop.last }}
            {% endfor %}
        from {{ ref("int_driftgauge__histograms") }}
        group by row_id
    )

select
    summed.*,
    -- As if unseen values were just more rare ones.
    common_psi + {{ driftgauge.psi_term() }} as pooled_psi,
    chi_square.percentile_99 * summed.inverse_size as psi_noise_floor
from (select *, rare_share as share, rare_reference_share as reference_share from summed) as summed
left join
    {{ ref("driftgauge_chi_square") }} as chi_square on summed.bin_count - 1 = chi_square.degrees_of_freedom
