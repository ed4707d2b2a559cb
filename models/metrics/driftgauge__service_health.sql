with
    windows as (select * from {{ ref("driftgauge__windows") }}),

    measured as (
        select
            monitor,
            window_start,
            slice_key,
            slice_value,
            max_by(row_count, part_id) as request_count,
            max(case when column_role = 'latency' then p50 end) as latency_p50_ms,
            max(case when column_role = 'latency' then p99 end) as latency_p99_ms,
            max(case when column_role = 'error' then {{ driftgauge.flag_rate() }} end) as error_rate,
            max(
                case when column_role = 'decode_failed' then {{ driftgauge.flag_rate() }} end
            ) as decode_failure_rate
        from
            (
                select
                    part_id,
                    monitor,
                    window_start,
                    slice_key,
                    slice_value,
                    column_role,
                    row_count,
                    value_count,
                    mean,
                    p50,
                    p99
                from ({{ driftgauge.current("driftgauge_store__measurements") }}) as columns
                union all
                select
                    part_id,
                    monitor,
                    window_start,
                    slice_key,
                    slice_value,
                    'embedding',
                    row_count,
                    null,
                    null,
                    null,
                    null
                from
                    ({{ driftgauge.current("driftgauge_store__vector_drift") }} and source = 'log') as vectors
            ) as parts
        group by monitor, window_start, slice_key, slice_value
    ),

    with_silences as (
        select *
        from measured
        union all
        select monitor, window_start, 'all', 'all', 0, null, null, null, null
        from windows
        where row_count = 0
    )

select
    with_silences.*,
    {{ driftgauge.ratio(
        "with_silences.request_count",
        "case when windows.is_closed then windows.duration_seconds else 86400 * "
        ~ driftgauge.days_between("windows.window_start", "windows.measured_until") ~ " end",
    ) }} as requests_per_second
from with_silences
inner join
    windows on with_silences.monitor = windows.monitor and with_silences.window_start = windows.window_start
