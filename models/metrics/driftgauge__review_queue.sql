with samples as ({{ driftgauge.current("driftgauge_store__review_samples") }})

select
    samples.monitor,
    samples.window_start,
    samples.request_id,
    samples.stratum,
    samples.weight,
    answers.label is not null as is_answered
from samples
left join
    (select * from {{ ref("int_driftgauge__labels") }} where label_source = 'review') as answers
    on samples.monitor = answers.monitor
    and samples.request_id = answers.request_id
