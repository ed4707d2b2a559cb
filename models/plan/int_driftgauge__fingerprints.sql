-- Each reference column's type and checksum, today and when frozen; and the type of a label in the log.
with
    monitors as (select * from {{ ref("driftgauge__monitors") }}),
    frozen as (select * from {{ ref("int_driftgauge__committed_parts") }} where kind = 'fingerprint'),

    sizes as (
        select monitor, source, sum(row_count) as row_count
        from {{ ref("int_driftgauge__census") }}
        where window_start is not null
        group by monitor, source
    ),

    today as (
        {{
            driftgauge.literal_rows(
                {"monitor": "string", "source": "string", "column_name": "string", "data_type": "string", "checksum": "bigint"}
            )
        }}
        {% for monitor, source, input in driftgauge.feeds() %}
            {# A period of the log is known by its row count alone, since a checksum would read the whole log. #}
            {% set has_checksum = source == "reference" and not monitor.reference["from"] %}
            {% set entries = [] %}
            {% for name, column in input.columns.items() if source == "reference" or name == monitor.label %}
                {% set checksum = "sum(" ~ driftgauge.checksum([column.sql]) ~ ")" if has_checksum else 0 %}
                {% do entries.append(
                    driftgauge.struct(
                        {"name": driftgauge.literal(name), "type": driftgauge.literal(column.type), "total": "cast(" ~ checksum ~ " as bigint)"}
                    )
                ) %}
            {% endfor %}
            {% if entries %}
                union all
                select
                    {{ driftgauge.literal(monitor.name) }},
                    '{{ source }}',
                    entry.name,
                    entry.type,
                    entry.total
                from
                    (
                        select {{ driftgauge.explode("entries") }} as entry
                        from
                            (
                                select
                                    {{ driftgauge.array(entries) }}
                                    as entries {{ "from " ~ input.sql ~ " as given" if has_checksum }}
                            ) as summed
                    ) as listed
            {% endif %}
        {% endfor %}
    )

select
    today.*,
    coalesce(sizes.row_count, 0) as row_count,
    frozen.part_id is not null as is_frozen,
    coalesce(
        case
            when today.source = 'log'
            then false
            when monitors.period_start is not null
            then coalesce(sizes.row_count, 0) < frozen.row_count
            else coalesce(sizes.row_count, 0) <> frozen.row_count or today.checksum <> frozen.checksum
        end,
        false
    ) as has_changed
from today
inner join monitors on today.monitor = monitors.monitor
left join sizes on today.monitor = sizes.monitor and today.source = sizes.source
left join
    frozen
    on today.monitor = frozen.monitor
    and today.source = frozen.source
    and today.column_name = frozen.column_name
    and frozen.series in (monitors.reference_id, monitors.clock)
