-- The task metric, AUC and base rates of each window that can be judged, with all of their noise.
with
    noise as (
        select
            reference_id,
            metric,
            class,
            {{ driftgauge.spread("value", "power(standard_error, 2)") }} as spread
        from ({{ driftgauge.current("driftgauge_store__performance") }}) as stored
        where
            source = 'reference'
            and window_start <> {{ driftgauge.undated() }}
            and slice_key = 'all'
            and labelled_count >= {{ driftgauge.limit("fewest_slice_rows") }}
        group by reference_id, metric, class
    ),

    scored as (
        select
            scored.*,
            scored.metric = monitors.metric_name and scored.class = monitors.metric_class as is_task_metric,
            monitors.task,
            monitors.label_column,
            -- A limit is set for the whole of the traffic; some segment may always have been under it.
            case when scored.slice_key in ('all', 'model_version') then monitors.metric_min end as metric_min,
            case when scored.slice_key in ('all', 'model_version') then monitors.metric_max end as metric_max,
            windows.windows_a_year,
            windows.slice_count
        from {{ ref("int_driftgauge__scored") }} as scored
        inner join {{ ref("driftgauge__monitors") }} as monitors on scored.monitor = monitors.monitor
        inner join
            {{ ref("int_driftgauge__judged_windows") }} as windows
            on scored.monitor = windows.monitor
            and scored.window_start = windows.window_start
        where
            windows.can_be_judged
            and scored.row_count >= {{ driftgauge.limit("fewest_slice_rows") }}
            and (scored.has_own_baseline or scored.slice_key in ('all', 'model_version'))
    )

select
    scored.*,
    estimates.value as estimated_value,
    coalesce(noise.spread, 0) as spread,
    not scored.is_provisional
    and scored.labelled_count >= {{ driftgauge.limit("fewest_slice_rows") }}
    and scored.value is not null as is_settled,
    -- A small window with no errors would claim to be exact, so the reference's error, scaled, is the least.
    sqrt(
        greatest(
            power(coalesce(scored.standard_error, 0), 2),
            coalesce(
                power(scored.reference_standard_error, 2)
                * {{ driftgauge.ratio("scored.reference_count", "scored.labelled_count") }},
                0
            )
        )
        + power(coalesce(scored.reference_standard_error, 0), 2)
        + power(coalesce(noise.spread, 0), 2)
    ) as noise
from scored
left join noise using (reference_id, metric, class)
left join
    ({{ driftgauge.current("driftgauge_store__estimates") }}) as estimates using (
        monitor, window_start, slice_key, slice_value, metric, class
    )
where
    scored.is_task_metric
    or scored.metric in ('base_rate', 'mean_score', 'bias', 'mae')
    or (scored.metric = 'auc' and scored.class = 'all')
