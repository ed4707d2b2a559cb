-- Failed expectations, under the window that was newest when they ran. Declared bounds have their own rule.
with
    newest as (
        select monitor, max(window_start) as window_start
        from {{ ref("driftgauge__windows") }}
        group by monitor
    ),

    placed as (
        select
            checks.build_id,
            checks.monitor,
            checks.column_name,
            checks.expectation,
            checks.suite,
            checks.success,
            checks.observed,
            coalesce(
                checks.window_start,
                max(checks.window_start) over (partition by checks.monitor order by checks.build_id),
                newest.window_start
            ) as window_start
        from {{ ref("driftgauge_store__schema_checks") }} as checks
        inner join newest on checks.monitor = newest.monitor
    ),

    checks as ({{ driftgauge.last_run("placed", "monitor, window_start") }}),

    failures as (
        select
            monitor,
            window_start,
            column_name as subject,
            count(*) as failure_count,
            min(
                case
                    when observed = 'missing'
                    then '`' || column_name || '` is missing from the log'
                    when suite = 'schema'
                    then '`' || column_name || '` has changed its type to ' || observed
                    else '`' || column_name || '` fails ' || expectation || ' (' || observed || ')'
                end
            ) as finding
        from checks
        where not success and suite in ('schema', 'user')
        group by monitor, window_start, column_name
    ),

    -- Once a column has failed, each later run is a test of it.
    tests as (
        select distinct runs.monitor, runs.window_start, failures.subject
        from (select distinct monitor, window_start from checks) as runs
        inner join failures on runs.monitor = failures.monitor and runs.window_start >= failures.window_start
    )

select
    monitor,
    window_start,
    'all' as slice_key,
    'all' as slice_value,
    'schema' as rule,
    subject,
    cast(coalesce(failure_count, 0) as double) as value,
    rules.threshold,
    coalesce(failure_count, 0) > rules.threshold as is_large,
    coalesce(failure_count, 0) > rules.threshold as is_breach,
    finding
from tests
inner join
    (select monitor, threshold from {{ ref("driftgauge__rules") }} where rule = 'schema') as rules using (
        monitor
    )
left join failures using (monitor, window_start, subject)
