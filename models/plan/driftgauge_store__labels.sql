-- Takes in each label that is the first for its id, or later than the one held. Doing so twice adds nothing.
{% set changes, feeds, first_days = ref("int_driftgauge__label_changes"), driftgauge.label_feeds(), {} %}
{% for row in driftgauge.fetch("select monitor, label_source, min(known_on) as first_day from " ~ changes ~ " group by 1, 2") %}
    {% do first_days.update({(row.monitor, row.label_source): row.first_day | int}) %}
{% endfor %}

{% call(share, shares) driftgauge.in_shares(changes) %}
with
    arrivals as (
        {{
            driftgauge.literal_rows(
                {
                    "monitor": "string", "label_source": "string", "label_column": "string", "request_id": "string",
                    "label": "string", "known_at": "timestamp",
                }
            )
        }}
        {% for feed in feeds if (feed.monitor.name, feed.source) in first_days %}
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
                    from ({{ driftgauge.label_rows(feed, first_days[(feed.monitor.name, feed.source)]) }}) as labels
                    where
                        not is_blank
                        and {{ driftgauge.checksum(["request_id"]) }} % {{ shares }} = {{ share }}
                        and known_on in (
                            select known_on
                            from {{ changes }}
                            where monitor = {{ monitor }} and label_source = '{{ feed.source }}'
                        )
                ) as ranked
            where recency = 1
        {% endfor %}
    ),

    held as (
        select * from ({{ driftgauge.standing_labels(this) }}) as standing
        where request_id in (select request_id from arrivals)
    )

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
{% endcall %}
