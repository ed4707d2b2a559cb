-- Labels that used to come and have stopped, which leaves the model unwatched while all looks well.
with
    windows as (
        select
            *,
            max(case when labelled_count > 0 then window_start end) over (
                partition by monitor
            ) as last_labelled,
            sum(labelled_count) over (partition by monitor)
            / sum(row_count) over (partition by monitor) as coverage
        from {{ ref("int_driftgauge__judged_metrics") }}
        where is_task_metric and slice_key = 'all'
    ),

    gaps as (
        select
            windows.monitor,
            min(windows.window_start) as window_start,
            {{ driftgauge.days_between("min(windows.window_start)", "max(windows.window_start)") }}
            + {{ driftgauge.window_days("monitors.window_grain") }} as overdue_days,
            sum(windows.row_count * windows.coverage) as missing_labels,
            bool_or(coalesce(monitors.mature_after_days, maturity.learnt_days) is not null) as is_delay_known
        from windows
        inner join {{ ref("driftgauge__monitors") }} as monitors on windows.monitor = monitors.monitor
        left join {{ ref("int_driftgauge__maturity") }} as maturity on windows.monitor = maturity.monitor
        where windows.window_start > windows.last_labelled and not windows.is_provisional
        group by windows.monitor, monitors.window_grain
    ),

    -- A week's grace, since labels are often loaded in batches.
    rules as (
        select monitor, rule, threshold + 7 as threshold
        from {{ ref("driftgauge__rules") }}
        where rule = 'stale_log'
    )

select
    monitor,
    window_start,
    'all' as slice_key,
    'all' as slice_value,
    rule,
    'labels' as subject,
    cast(overdue_days as double) as value,
    threshold,
    overdue_days > threshold as is_large,
    overdue_days > threshold and is_delay_known as is_breach,
    'Labels have stopped coming, or no longer match the ids' as finding
from gaps
inner join rules using (monitor)
where missing_labels >= 20
