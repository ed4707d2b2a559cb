-- Each version's task metric beside the previous version's: in the same window if both served, else before.
{% set loss = driftgauge.loss("metric", "value", "previous_value") %}
with
    watched_versions as (
        select
            monitor,
            slice_value as version,
            lag(slice_value) over (
                partition by monitor
                order by min(window_start), min_by(request_count, window_start) desc, slice_value
            ) as previous_version
        from {{ ref("driftgauge__service_health") }}
        where slice_key = 'model_version'
        group by monitor, slice_value
    ),

    -- A version that served the whole of a reference period, and no window after it.
    retired as (
        select
            stored.monitor,
            max(stored.slice_value) as version,
            max(stored.value) as value,
            max(stored.standard_error) as standard_error
        from ({{ driftgauge.current("driftgauge_store__performance") }}) as stored
        inner join
            {{ ref("driftgauge__monitors") }} as monitors
            on stored.reference_id = monitors.reference_id
            and stored.metric = monitors.metric_name
            and stored.class = monitors.metric_class
        left join
            watched_versions
            on stored.monitor = watched_versions.monitor
            and stored.slice_value = watched_versions.version
        where
            monitors.period_start is not null
            and stored.window_start = {{ driftgauge.undated() }}
            and stored.slice_key = 'model_version'
        group by stored.monitor
        having count(*) = 1 and count(watched_versions.version) = 0
    ),

    versions as (
        select
            monitor, watched_versions.version, coalesce(previous_version, retired.version) as previous_version
        from watched_versions
        left join retired using (monitor)
    ),

    readings as (
        select
            metrics.*,
            metrics.slice_value as version,
            row_number() over (partition by monitor, slice_value order by window_start) as age,
            row_number() over (partition by monitor, slice_value order by window_start desc) as recency,
            coalesce(signals.is_breach, false) as is_failing
        from {{ ref("int_driftgauge__judged_metrics") }} as metrics
        left join
            (
                select monitor, window_start, slice_key, slice_value, is_breach
                from {{ ref("driftgauge__signals") }}
                where rule = 'task_metric'
            ) as signals using (monitor, window_start, slice_key, slice_value)
        where slice_key = 'model_version' and metrics.is_task_metric and metrics.is_settled
    ),

    farewells as (
        select
            monitor,
            version,
            avg(value) as value,
            sqrt(sum(power(standard_error, 2))) / count(*) as standard_error,
            bool_or(is_failing and recency = 1) as is_failing
        from readings
        where recency <= 7
        group by monitor, version
        union all
        select monitor, version, value, standard_error, false
        from retired
    ),

    -- Versions that serve different traffic differ anyway, so there the loss must also show in that traffic.
    unfair_windows as (
        select distinct monitor, window_start
        from {{ ref("int_driftgauge__drift_signals") }} as drift
        anti join
            (
                select monitor, window_start
                from {{ ref("driftgauge__signals") }}
                where rule = 'task_metric' and slice_key <> 'model_version' and is_breach
            ) as losses using (monitor, window_start)
        where is_routed
    ),

    paired as (
        select
            newer.monitor,
            newer.window_start,
            newer.version,
            newer.age,
            newer.metric,
            newer.value,
            versions.previous_version,
            beside.version is not null as is_side_by_side,
            coalesce(beside.value, farewells.value) as previous_value,
            coalesce(beside.is_failing, farewells.is_failing) as is_previous_failing,
            sqrt(
                power(newer.standard_error, 2) + coalesce(
                    power(beside.standard_error, 2),
                    least(newer.age, 7) * power(farewells.standard_error, 2) + power(newer.spread, 2)
                )
            ) as noise
        from readings as newer
        inner join versions on newer.monitor = versions.monitor and newer.version = versions.version
        inner join
            farewells
            on versions.monitor = farewells.monitor
            and versions.previous_version = farewells.version
        left join
            readings as beside
            on newer.monitor = beside.monitor
            and newer.window_start = beside.window_start
            and versions.previous_version = beside.version
        anti join
            unfair_windows
            on newer.monitor = unfair_windows.monitor
            and newer.window_start = unfair_windows.window_start
    ),

    -- A week of windows is pooled, so that the verdict does not flicker with each day's sample.
    pooled as (
        select
            monitor,
            version,
            previous_version,
            window_start,
            age,
            metric,
            is_side_by_side,
            is_previous_failing,
            count(*) over recent as window_count,
            avg(value) over recent as value,
            avg(previous_value) over recent as previous_value,
            sqrt(sum(power(noise, 2)) over recent) / count(*) over recent as noise
        from paired
        window recent as (partition by monitor, version order by window_start rows 6 preceding)
    ),

    compared as (
        select
            pooled.*,
            rules.windows,
            {{ driftgauge.metric_text('metric') }} as metric_text,
            {{ loss }} > greatest(
                {{ driftgauge.allowed_loss("metric", "rules.threshold", "previous_value") }}, 3 * noise
            ) as is_worse,
            {{ loss }} as loss,
            lag({{ loss }}) over (partition by pooled.monitor, version order by window_start) as earlier_loss
        from pooled
        inner join
            {{ ref("driftgauge__rules") }} as rules
            on pooled.monitor = rules.monitor
            and rules.rule = 'task_metric'
        where rules.enabled
    )

select
    monitor,
    version,
    window_start,
    lead(window_start) over own as next_window_start,
    coalesce(
        is_worse
        and window_count >= least(windows, 7)
        and not is_previous_failing
        -- A version that sank after a good start has met a changed world, unless the old one does well in it.
        and (
            is_side_by_side
            or bool_or(is_worse and (age <= 2 or (age = 3 and earlier_loss > loss / 3))) over own
        ),
        false
    ) as is_bad,
    {{ driftgauge.sentence("Version {version} has {metric_text} {value:n}, against {previous_value:n} for version {previous_version}.") }}
    as reason
from compared
window own as (partition by monitor, version order by window_start)
