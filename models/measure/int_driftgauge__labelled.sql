-- The label join: each prediction to be scored, with its latest label and any reviewer's answer.
{% call(share, shares) driftgauge.in_shares(ref("int_driftgauge__ledger_parts"), "kind = 'performance'") %}
with
    scored as (
        select
            parts.part_id,
            parts.ledger_part_id,
            parts.monitor,
            -- A separate reference may reuse the log's ids for other things, so only a period is joined.
            parts.source = 'log' or monitors.period_start is not null as takes_labels,
            ntile({{ shares }}) over (order by parts.part_id) - 1 as share_number
        from {{ ref("int_driftgauge__ledger_parts") }} as parts
        inner join {{ ref("driftgauge__monitors") }} as monitors on parts.monitor = monitors.monitor
        where parts.kind = 'performance'
    ),

    parts as (select * from scored where share_number = {{ share }}),

    predictions as (
        select
            parts.part_id as scored_part_id,
            parts.monitor,
            case when parts.takes_labels then ledger.request_id end as join_id,
            ledger.*
        from {{ ref("driftgauge_store__ledger") }} as ledger
        inner join parts on ledger.part_id = parts.ledger_part_id
    ),

    ids as (
        select request_id
        from {{ ref("driftgauge_store__ledger") }} as ledger
        inner join parts on ledger.part_id = parts.ledger_part_id
    ),

    -- Cut to the ids in hand, so that the join does not hold every label ever stored.
    outcomes as (
        select *
        from {{ ref("int_driftgauge__labels") }}
        where label_source = 'labels' and request_id in (select request_id from ids)
    ),

    reviews as (
        select
            samples.monitor,
            samples.window_start,
            samples.request_id,
            samples.stratum,
            samples.weight,
            answers.label
        from ({{ driftgauge.pending("driftgauge_store__review_samples") }}) as samples
        left join
            (select * from {{ ref("int_driftgauge__labels") }} where label_source = 'review') as answers
            on samples.monitor = answers.monitor
            and samples.request_id = answers.request_id
    )

select
    predictions.scored_part_id as part_id,
    predictions.window_start,
    predictions.slice_values,
    predictions.score,
    predictions.scores,
    predictions.prediction,
    coalesce(predictions.label, outcomes.label) as label,
    case
        when outcomes.known_at is not null
        then
            cast(
                greatest(
                    floor({{ driftgauge.days_between("predictions.served_at", "outcomes.known_at") }}), 0
                ) as integer
            )
    end as delay_days,
    reviews.label as review_label,
    reviews.stratum,
    reviews.weight
from predictions
left join
    outcomes
    on predictions.join_id = outcomes.request_id
    and predictions.monitor = outcomes.monitor
left join
    reviews
    on predictions.join_id = reviews.request_id
    and predictions.monitor = reviews.monitor
    and predictions.window_start = reviews.window_start
{% endcall %}
