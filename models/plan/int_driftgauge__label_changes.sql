-- The days on which each relation of labels differs from what earlier builds took in.
with
    taken as (select * from {{ ref("int_driftgauge__committed_parts") }} where kind = 'labels'),

    days as (
        {{
            driftgauge.literal_rows(
                {
                    "monitor": "string", "label_source": "string", "label_column": "string", "known_on": "bigint",
                    "row_count": "bigint", "null_count": "bigint", "checksum": "bigint",
                }
            )
        }}
        {% for feed in driftgauge.label_feeds() %}
            union all
            select
                {{ driftgauge.literal(feed.monitor.name) }},
                '{{ feed.source }}',
                {{ driftgauge.literal(feed.monitor.label) }},
                known_on,
                count(*),
                count(case when is_blank then 1 end),
                cast(sum(checksum) as bigint)
            from ({{ driftgauge.label_rows(feed) }}) as labels
            group by known_on
        {% endfor %}
    ),

    dated as (select *, {{ driftgauge.from_microseconds("known_on * 86400000000") }} as day_start from days)

select dated.*
from dated
left join
    taken
    on dated.monitor = taken.monitor
    and dated.label_source = taken.source
    and dated.label_column = taken.series
    and dated.day_start = taken.window_start
where taken.checksum is distinct from dated.checksum
