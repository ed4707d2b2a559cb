select
    pairings.part_id,
    pairings.slice_value,
    histograms.bin_index,
    histograms.bin_label,
    histograms.row_count,
    histograms.share,
    histograms.reference_share,
    histograms.psi_term
from {{ ref("int_driftgauge__histograms") }} as histograms
inner join {{ ref("int_driftgauge__pairings") }} as pairings on histograms.row_id = pairings.row_id
where pairings.source = 'log'
