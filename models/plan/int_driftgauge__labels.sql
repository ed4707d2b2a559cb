-- The standing label of each id, from the column that each monitor now calls its label.
{{ config(materialized="driftgauge_view") }}

select labels.*, monitors.reference_id
from ({{ driftgauge.standing_labels(ref("driftgauge_store__labels")) }}) as labels
inner join
    {{ ref("driftgauge__monitors") }} as monitors
    on labels.monitor = monitors.monitor
    and labels.label_column = monitors.label_column
