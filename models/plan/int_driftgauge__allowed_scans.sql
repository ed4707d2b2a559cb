{{ config(materialized="driftgauge_view") }}

select *
from {{ ref("int_driftgauge__scans") }}
where monitor not in (select monitor from {{ ref("int_driftgauge__refusals") }})
