-- Column types that outlive their tables: the frozen reference's, and that of a label once seen in the log.
with
    parts as (select * from {{ ref("int_driftgauge__committed_parts") }}),
    monitors as (select * from {{ ref("driftgauge__monitors") }})

select parts.monitor, parts.source, parts.column_name, parts.detail as data_type
from parts
inner join
    monitors on parts.monitor = monitors.monitor and parts.series in (monitors.reference_id, monitors.clock)
where parts.kind = 'fingerprint'
