-- Takes in each label that is the first for its id, or later than the one held. Doing so twice adds nothing.
with
    changes as (select * from {{ ref("int_driftgauge__label_changes") }}),

    arrivals as (
        {{
            driftgauge.literal_rows(
                {
                    "monitor": "string", "label_source": "string", "label_column": "string", "request_id": "string",
                    "label": "string", "known_at": "timestamp",
                }
            )
        }}
        {% for feed in driftgauge.label_feeds() %}
            {% set monitor = driftgauge.literal(feed.monitor.name) %}
            union all
            select
                {{ monitor }},
                '{{ feed.source }}',
                {{ driftgauge.literal(feed.monitor.label) }},
                request_id,
                label,
                known_at
            from
                (
                    select
                        *,
                        row_number() over (
                            partition by request_id order by ticks desc nulls last, label desc
                        ) as recency
                    from ({{ feed.rows_sql }}) as labels
                    where
                        request_id is not null
                        and label is not null
                        and known_on in (
                            select known_on
                            from changes
                            where monitor = {{ monitor }} and label_source = '{{ feed.source }}'
                        )
                ) as ranked
            where recency = 1
        {% endfor %}
    ),

    held as ({{ driftgauge.standing_labels(this) }})

select {{ driftgauge.this_build() }} as build_id, arrivals.*, held.request_id is not null as is_correction
from arrivals
left join
    held
    on arrivals.request_id = held.request_id
    and arrivals.monitor = held.monitor
    and arrivals.label_source = held.label_source
    and arrivals.label_column = held.label_column
where
    held.request_id is null
    or coalesce(arrivals.known_at > held.known_at, arrivals.known_at is not null)
    or (coalesce(arrivals.known_at = held.known_at, held.known_at is null) and arrivals.label <> held.label)
