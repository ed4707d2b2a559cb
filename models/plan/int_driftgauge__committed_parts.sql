-- What earlier builds finished. A killed build commits nothing, so its work is planned again.
-- depends_on: {{ ref("driftgauge_store__builds") }}
{{ driftgauge.latest_parts(driftgauge.stored("driftgauge_store__parts")) }}
