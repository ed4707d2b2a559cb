-- The quarter hours that each scan reads. A join on them filters a table's rows and gives each its window.
with
    census as (select * from {{ ref("int_driftgauge__census") }} where window_start is not null),
    windows as (
        select distinct scan_id, monitor, source, window_start from {{ ref("int_driftgauge__scanned_parts") }}
    )

select
    windows.scan_id,
    census.bucket,
    census.window_start,
    census.clock_offset,
    census.row_count,
    {{ driftgauge.season_of('monitors.season', 'census.window_start') }} as season
from census
inner join {{ ref('driftgauge__monitors') }} as monitors on census.monitor = monitors.monitor
inner join
    windows
    on census.monitor = windows.monitor
    and census.source = windows.source
    and windows.window_start
    = case when census.source = 'log' then census.window_start else {{ driftgauge.undated() }} end
