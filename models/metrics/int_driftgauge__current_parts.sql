-- The parts that results are read from. Those of another `window` or `timezone` are kept, but not shown.
with latest as ({{ driftgauge.latest_parts(ref("driftgauge_store__parts")) }})

select latest.*
from latest
inner join {{ ref("driftgauge__monitors") }} as monitors on latest.monitor = monitors.monitor
where latest.source <> 'log' or latest.series = monitors.clock
