-- The parts that are computed from a ledger and not from the log, so that sealed windows get them too.
{% set rows = [] %}
{% for monitor in driftgauge.known_monitors() if monitor.is_configured %}
    {% set size = monitor.review.get("size") %}
    {% if monitor.id %} {% do rows.append([monitor.name, "duplicates", ""]) %} {% endif %}
    {% if size %}
        {% do rows.append([monitor.name, "review", tojson([size, monitor.threshold])]) %}
    {% endif %}
    {% if monitor.label %}
        {% set definition = [monitor.label, monitor.positive_texts, monitor.threshold, monitor.label_relations | sort, size] %}
        {% do rows.append([monitor.name, "performance", tojson(definition)]) %}
    {% endif %}
{% endfor %}
{% set shared = "part_id, monitor, source, series, reference_id, window_start, definition, row_count" %}

with
    wanted as (
        {{ driftgauge.literal_rows({"monitor": "string", "kind": "string", "definition": "string"}, rows) }}
    ),
    monitors as (select * from {{ ref("driftgauge__monitors") }}),
    committed as (select * from {{ ref("int_driftgauge__committed_parts") }} where column_key is null),
    relabelled as (select * from {{ ref("int_driftgauge__relabelled_ledgers") }}),

    ledgers as (
        select
            *,
            row_number() over (
                partition by monitor, source, series, window_start order by part_id desc
            ) as recency
        from
            (
                select {{ shared }}
                from committed
                where kind = 'ledger'
                union all
                select {{ shared }}
                from {{ ref("int_driftgauge__scanned_parts") }}
                where kind = 'ledger'
            ) as known
    ),

    needed as (
        select
            ledgers.monitor,
            ledgers.source,
            ledgers.series,
            ledgers.reference_id,
            ledgers.window_start,
            ledgers.row_count,
            ledgers.part_id as ledger_part_id,
            ledgers.definition as layout,
            wanted.kind,
            wanted.definition,
            wanted.kind = 'performance' and relabelled.part_id is not null as is_relabelled
        from ledgers
        inner join wanted on ledgers.monitor = wanted.monitor
        inner join monitors on ledgers.monitor = monitors.monitor
        left join relabelled on ledgers.part_id = relabelled.part_id
        where
            ledgers.recency = 1
            and (ledgers.source = 'log' or wanted.kind = 'performance')
            -- A sample drawn from an open window would change under the people who label it.
            and (
                wanted.kind <> 'review'
                or {{ driftgauge.add_windows("ledgers.window_start", 1, "monitors.window_grain") }}
                <= monitors.as_of
            )
    )

select
    {{ driftgauge.first_part_id(2) }} + row_number() over (
        order by needed.kind, needed.monitor, needed.source, needed.series, needed.window_start
    ) as part_id,
    needed.*
from needed
left join
    committed
    on needed.monitor = committed.monitor
    and needed.source = committed.source
    and needed.series = committed.series
    and needed.window_start = committed.window_start
    and needed.kind = committed.kind
where
    committed.checksum is distinct from needed.ledger_part_id
    or committed.definition <> needed.definition
    or needed.is_relabelled
