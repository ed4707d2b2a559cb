-- A new reference's counts, by window where it has times. Baselines and noise are both derived from these.
select
    part_id,
    monitor,
    source,
    reference_id,
    window_start,
    slice_key,
    slice_value,
    column_name,
    column_role,
    column_kind,
    column_key,
    row_count,
    null_count,
    value_count,
    unseen_count,
    mean,
    stddev,
    bin_counts
from {{ ref("int_driftgauge__counts") }}
where source = 'reference'
