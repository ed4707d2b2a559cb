-- Where maturity must be learnt: the delays seen in each window, and the reference's mix of classes.
{% set entry = driftgauge.struct({"class": "stored.class", "value": "stored.value", "labelled_count": "stored.labelled_count"}) %}
with
    stored as ({{ driftgauge.current("driftgauge_store__performance") }}),

    monitors as (
        select *
        from {{ ref("driftgauge__monitors") }}
        where
            mature_after_days is null and monitor in (select monitor from stored where metric = 'label_delay')
    )

select
    windows.monitor,
    'log' as source,
    windows.window_start,
    {{ driftgauge.days_between("windows.window_end", "monitors.as_of") }} as age_days,
    windows.duration_seconds / 86400 as length_days,
    windows.row_count,
    {{ driftgauge.collect(entry) }} as entries
from {{ ref("driftgauge__windows") }} as windows
inner join monitors on windows.monitor = monitors.monitor
left join
    stored
    on windows.monitor = stored.monitor
    and windows.window_start = stored.window_start
    and stored.metric = 'label_delay'
where windows.row_count > 0
group by
    windows.monitor,
    windows.window_start,
    windows.window_end,
    monitors.as_of,
    windows.duration_seconds,
    windows.row_count

union all

select monitors.monitor, 'reference', null, null, null, null, {{ driftgauge.collect(entry) }}
from stored
inner join monitors on stored.reference_id = monitors.reference_id
where
    stored.window_start = {{ driftgauge.undated() }}
    and stored.metric = 'base_rate'
    and stored.slice_key = 'all'
    and stored.value is not null
    and monitors.task <> 'regression'
group by monitors.monitor
