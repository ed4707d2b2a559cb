-- Each build derives incidents anew, under today's thresholds. This keeps each as it was first reported.
select
    {{ driftgauge.this_build() }} as build_id,
    incident_id,
    monitor,
    rule,
    subject,
    severity,
    first_window_start,
    opened_window_start,
    value,
    threshold,
    summary
from {{ ref("driftgauge__incidents") }}
where incident_id not in (select incident_id from {{ this }})
