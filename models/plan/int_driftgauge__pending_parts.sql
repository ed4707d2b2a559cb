-- The parts that measurements rest on, references and review samples, as they will be after the commit.
with
    known as (
        select *
        from {{ ref("int_driftgauge__committed_parts") }}
        where source = 'reference' or kind = 'review'
        union all
        select *
        from {{ ref("int_driftgauge__planned_parts") }}
        where source = 'reference' or kind = 'review'
    )

    {{ driftgauge.latest_parts("known") }}
