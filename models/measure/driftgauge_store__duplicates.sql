-- Rows whose id was already logged in the same window.
{% set parts = ref("int_driftgauge__ledger_parts") %}
{% call(share, shares) driftgauge.in_shares(parts, "kind = 'duplicates'") %}
select
    parts.part_id,
    parts.monitor,
    parts.window_start,
    count(*) as row_count,
    count(ledger.request_id) - count(distinct ledger.request_id) as duplicate_count
from {{ ref("driftgauge_store__ledger") }} as ledger
inner join {{ parts }} as parts on ledger.part_id = parts.ledger_part_id
where parts.kind = 'duplicates' and parts.part_id % {{ shares }} = {{ share }}
group by parts.part_id, parts.monitor, parts.window_start
{% endcall %}
