-- Rows whose id was already logged in the same window.
select
    parts.part_id,
    parts.monitor,
    parts.window_start,
    count(*) as row_count,
    count(ledger.request_id) - count(distinct ledger.request_id) as duplicate_count
from {{ ref("driftgauge_store__ledger") }} as ledger
inner join {{ ref("int_driftgauge__ledger_parts") }} as parts on ledger.part_id = parts.ledger_part_id
where parts.kind = 'duplicates'
group by parts.part_id, parts.monitor, parts.window_start
