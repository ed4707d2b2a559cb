-- Numbers this build. Every other store waits for it, and so for the check of the stored format.
-- depends_on: {{ ref("int_driftgauge__requested_inputs") }}
{% do driftgauge.open_stores() %}

select
    coalesce(max(build_id), 0) + 1 as build_id,
    {{ driftgauge.started_at() }} as started_at,
    {{ driftgauge.format_version() }} as format_version,
    '{{ driftgauge.package_version() }}' as package_version
from {{ this }}
