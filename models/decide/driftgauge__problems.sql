-- What kept this build from doing its whole job (errors, which fail it), and what else to know (notes).
with
    monitors as (select * from {{ ref("driftgauge__monitors") }} where is_configured),
    readiness as (select * from {{ ref("int_driftgauge__readiness") }}),
    census as (select * from {{ ref("int_driftgauge__census") }} where source = 'log'),
    performance as ({{ driftgauge.current("driftgauge_store__performance") }}),

    times as (
        select
            monitor,
            sum(row_count) as row_count,
            {% for name, bucket in [("missing", -1), ("early", -2), ("late", -3)] %}
                sum(case when bucket = {{ bucket }} then row_count else 0 end) as {{ name ~ "_count" }},
            {% endfor %}
            sum(case when bucket between -3 and -1 then row_count else 0 end) as stray_count,
            count(window_start) > 0 as has_windows
        from census
        group by monitor
    ),

    labels as (
        select
            performance.monitor,
            performance.source,
            max(case when metric = 'label_values' then value end) as value_count,
            sum(
                case when metric = 'base_rate' and class = '1' and slice_key = 'all' then labelled_count end
            ) as labelled_count,
            coalesce(bool_or(metric = 'base_rate' and class = '1' and value > 0), false) as has_positive
        from performance
        inner join monitors on performance.monitor = monitors.monitor
        where performance.source = 'log' or performance.reference_id = monitors.reference_id
        group by performance.monitor, performance.source
    ),

    problems as (
        select
            inputs.owner as monitor,
            -- A frozen reference does not need its table any more.
            case
                when inputs.source = 'reference' and inputs.column_name is null and readiness.is_frozen
                then 'note'
                else 'error'
            end as severity,
            inputs.problem as message
        from {{ ref("int_driftgauge__inputs") }} as inputs
        left join readiness on inputs.owner = readiness.monitor
        left join monitors on inputs.owner = monitors.monitor
        -- A period of the log has the log's own problems.
        where
            inputs.problem is not null
            and not (inputs.source = 'reference' and monitors.period_start is not null)

        union all
        select monitor, 'error', message
        from {{ ref("int_driftgauge__refusals") }}

        union all
        select monitor, 'error', observed
        from {{ ref("driftgauge__schema_checks") }}
        inner join monitors using (monitor)
        where suite = 'unreadable'

        union all
        select
            monitor,
            case when is_period_running then 'note' else 'error' end,
            case
                when is_period_running
                then 'the reference period has not ended yet, so nothing is measured.'
                else 'the reference is empty, so nothing was frozen or measured.'
            end
        from readiness
        where can_read_reference and not is_frozen and not can_freeze

        union all
        select
            monitor,
            'note',
            'the reference has changed since it was frozen, and the frozen one is still in use. To adopt it, raise `reference.version`.'
        from readiness
        inner join monitors using (monitor)
        where has_changed and period_start is null

        union all
        select
            monitor,
            'note',
            {{ driftgauge.list_of_names("column_name") }}
            || ' had no usable values in the reference, so there is nothing to compare with.'
        from
            (
                select
                    counts.monitor,
                    counts.column_name,
                    row_number() over (partition by counts.monitor order by counts.column_name) as place
                from ({{ driftgauge.current("driftgauge_store__reference_counts") }}) as counts
                inner join monitors on counts.reference_id = monitors.reference_id
                where counts.column_role in ('feature', 'output')
                group by counts.monitor, counts.column_name
                having sum(counts.value_count) = 0
            ) as blank
        group by monitor

        union all
        select
            parts.monitor,
            'note',
            '`'
            || parts.column_name
            || '` had no valid vectors in the reference, so there is nothing to compare with.'
        from {{ ref("int_driftgauge__current_parts") }} as parts
        inner join monitors on parts.series = monitors.reference_id
        where
            parts.kind = 'vector'
            and parts.slice_key = 'all'
            and parts.part_id not in (select part_id from {{ ref("driftgauge_store__reference_vectors") }})

        union all
        select
            monitor,
            'note',
            case
                when times.monitor is null
                then 'the log is empty.'
                else 'the log has no rows in the period that is watched.'
            end
        from readiness
        left join times using (monitor)
        where can_read_log and not is_period_running and not coalesce(has_windows, false)

        union all
        select
            monitor,
            case when stray_count = row_count then 'error' else 'note' end,
            {{ driftgauge.sentence(
                "{stray_count} of the log's {row_count} rows have no usable timestamp and are in no window: {missing_count} NULL or unreadable, {early_count} before 1980, {late_count} in the future."
            ) }}
        from times
        where stray_count > 0

        union all
        select
            monitor,
            'error',
            '`positive` never occurs in the labels of the '
            || min(source)
            || '. Set it to the value that means the positive class.'
        from
            (
                select *, bool_or(has_positive) over (partition by monitor) as is_ever_positive from labels
            ) as labels
        inner join monitors using (monitor)
        where
            task = 'binary'
            and not has_positive
            and labelled_count > 0
            and (value_count > 1 or (labelled_count >= 100 and source = 'reference' and not is_ever_positive))
        group by monitor

        union all
        select
            monitor,
            'note',
            'no prediction in the log has a label yet. If some should, check `label` and the ids.'
        from labels
        where
            source = 'log'
            and value_count = 0
            and monitor not in (select monitor from {{ ref("driftgauge__review_queue") }})

        union all
        select monitor, 'note', {{ driftgauge.sentence("no prediction since {window_start:d} has a label.") }}
        from {{ ref("int_driftgauge__unlabelled_signals") }}
        where is_large and not is_breach

        union all
        select
            monitor,
            'note',
            'the reference lacks the outputs of the model, so prediction drift is not measured. Score it, or use a period of the log.'
        from {{ ref("int_driftgauge__wanted_parts") }}
        where column_role = 'output'
        group by monitor
        having
            not bool_or(source = 'reference')
            and monitor in (select monitor from readiness where can_read_reference)

        union all
        select distinct
            parts.monitor,
            'note',
            'windows from an earlier `window` or `timezone` are stored, and show again if that is set back.'
        from {{ ref("int_driftgauge__committed_parts") }} as parts
        inner join monitors on parts.monitor = monitors.monitor
        where parts.kind = 'window' and parts.series <> monitors.clock
    )

select *
from problems
