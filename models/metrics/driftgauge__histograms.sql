select
    parts.monitor,
    parts.window_start,
    parts.slice_key,
    histograms.slice_value,
    parts.column_name,
    histograms.bin_index,
    histograms.bin_label,
    histograms.row_count,
    histograms.share,
    histograms.reference_share,
    histograms.psi_term
from {{ ref("driftgauge_store__histograms") }} as histograms
inner join {{ ref("int_driftgauge__current_parts") }} as parts on histograms.part_id = parts.part_id
