-- Created here, and written by `driftgauge notify`.
-- depends_on: {{ ref("driftgauge_store__builds") }}
select * from {{ this }} where false
