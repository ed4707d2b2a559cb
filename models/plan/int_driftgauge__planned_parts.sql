-- Every part that this build will commit, in the shape of the store of parts.
{% set columns = driftgauge.declared_columns(graph.nodes["model.driftgauge.driftgauge_store__parts"]) if execute else {} %}
{% set is_kept = "state in ('unchanged', 'lost rows')" %}
{% set branches = [
    (
        ref("int_driftgauge__scanned_parts"),
        ["part_id", "monitor", "source", "series", "reference_id", "window_start", "kind", "part_name", "column_name",
            "column_role", "column_key", "slice_key", "definition", "row_count", "checksum"],
        {},
    ),
    (
        ref("int_driftgauge__ledger_parts"),
        ["part_id", "monitor", "source", "series", "reference_id", "window_start", "kind", "definition", "row_count"],
        {"part_name": "kind", "checksum": "ledger_part_id"},
    ),
    (
        "changed_windows",
        ["monitor", "reference_id", "window_start", "is_open", "as_of"],
        {
            "part_id": driftgauge.first_part_id(3) ~ " + row_number() over (order by monitor, window_start)",
            "source": "'log'", "series": "clock", "kind": "'window'", "part_name": "'window'",
            "row_count": "case when " ~ is_kept ~ " then stored_row_count else row_count end",
            "first_at": "case when " ~ is_kept ~ " then stored_first_at else first_at end",
            "computed_at": "case when " ~ is_kept ~ " then computed_at else " ~ driftgauge.started_at() ~ " end",
            "is_sealed": "state = 'lost rows'",
        },
    ),
    (
        "new_fingerprints",
        ["monitor", "source", "series", "column_name", "row_count", "checksum"],
        {
            "part_id": driftgauge.first_part_id(4) ~ " + row_number() over (order by monitor, source, column_name)",
            "window_start": driftgauge.undated(), "kind": "'fingerprint'", "part_name": "'fingerprint ' || column_name",
            "detail": "data_type",
        },
    ),
    (
        ref("int_driftgauge__label_changes"),
        ["monitor", "row_count", "null_count", "checksum"],
        {
            "part_id": driftgauge.first_part_id(5) ~ " + row_number() over (order by monitor, label_source, known_on)",
            "source": "label_source", "series": "label_column", "window_start": "day_start", "kind": "'labels'",
            "part_name": "'labels'",
        },
    ),
] %}

with
    changed_windows as (
        select *
        from {{ ref("int_driftgauge__window_states") }}
        where not {{ is_kept }} or was_sealed <> (state = 'lost rows') or was_open <> is_open
    ),

    new_fingerprints as (
        select
            prints.*,
            case when prints.source = 'log' then monitors.clock else monitors.reference_id end as series
        from {{ ref("int_driftgauge__fingerprints") }} as prints
        inner join {{ ref("driftgauge__monitors") }} as monitors on prints.monitor = monitors.monitor
        inner join {{ ref("int_driftgauge__readiness") }} as readiness on prints.monitor = readiness.monitor
        where not prints.is_frozen and (prints.source = 'log' or readiness.can_freeze)
    ),

    parts as (
        {% for relation, copied, computed in branches %}
            {% set values = dict({"build_id": driftgauge.this_build(), "slice_key": "'all'"}, **computed) %}
            select
                {% for name, type in columns.items() %}
                    cast(
                        {{ name if name in copied else values.get(name, "null") }} as {{ type }}
                    ) as {{ name }}{{ "," if not loop.last }}
                {% endfor %}
            from {{ relation }} {{ "union all" if not loop.last }}
        {% endfor %}
    )

select *
from parts
where monitor not in (select monitor from {{ ref("int_driftgauge__refusals") }})
