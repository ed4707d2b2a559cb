-- Values that no real change gives: a unit switch, a sentinel, a stuck value, or one past declared bounds.
{% set series = "partition by monitor, reference_id, column_key, slice_key, slice_value" %}
{% set earlier = "order by window_start rows between unbounded preceding and 1 preceding" %}
with
    moved as (
        select
            monitor,
            window_start,
            slice_key,
            slice_value,
            subject as column_name,
            is_beyond_noise as has_moved
        from {{ ref("int_driftgauge__drift_signals") }}
    ),

    columns as (
        select columns.*, rules.threshold, coalesce(moved.has_moved, false) as has_moved
        from {{ ref("int_driftgauge__judged_columns") }} as columns
        inner join
            (
                select monitor, threshold from {{ ref("driftgauge__rules") }} where rule = 'broken_values'
            ) as rules using (monitor)
        left join moved using (monitor, window_start, slice_key, slice_value, column_name)
        where
            column_role in ('feature', 'output')
            and value_count >= {{ driftgauge.limit("fewest_slice_rows") }}
    ),

    -- A pipeline breaks at once. Drift can end up looking the same, but it is seen on its way there.
    approached as (
        select
            *,
            stddev is null
            and count(case when gained_share >= 0.9 and gained_share < 0.995 then 1 end) over (
                {{ series }}, gained_bin {{ earlier }}
            )
            >= 2 as was_nearly_constant,
            max_by(ks, case when scale_factor is null and ks is not null then window_start end) over (
                {{ series }} {{ earlier }}
            ) as earlier_ks
        from columns
    ),

    diagnosed as (
        select
            *,
            case
                when
                    scale_factor is not null
                    and (scaled_share >= 0.95 or coalesce(earlier_ks, 0) < greatest(0.3, ks / 2))
                then 'unit switch'
                when is_sentinel and repeated_share * value_count >= 5
                then 'sentinel'
                when has_bounds and out_of_range_count >= 3
                then 'out of bounds'
                when
                    is_comparable
                    and not (is_ever_constant or was_nearly_constant)
                    and gained_reference_share < case
                        when slice_key <> 'all'
                        then 0.6
                        when has_reference_windows and has_moved
                        then 0.95
                        else 0.8
                    end
                    and (has_moved or slice_key <> 'model_version' or mean is not null)
                    and gained_bin <> 'unseen'
                    and coalesce(stddev = 0, gained_share >= 0.995 and gained_bin <> 'other')
                then 'constant'
                when has_moved and reference_repeated_share < 0.01 and repeated_share > 0.1
                then 'stuck'
            end as fault
        from approached
    ),

    sized as (
        select
            *,
            case
                when fault is null
                then 0
                when fault = 'unit switch'
                then scaled_share
                when fault = 'out of bounds'
                then {{ driftgauge.ratio("out_of_range_count", "row_count") }}
                when fault = 'constant'
                then 1
                else repeated_share
            end as value
        from diagnosed
    ),

    found as (
        select
            monitor,
            window_start,
            slice_key,
            slice_value,
            column_name,
            value,
            threshold,
            value > threshold as is_breach,
            case
                when fault = 'unit switch' and scale_factor < 0
                then {{ driftgauge.sentence("`{column_name}` has had its sign flipped") }}
                when fault = 'unit switch' and scale_factor > 1
                then
                    {{ driftgauge.sentence("`{column_name}` is {scale_factor:n} times as large as usual in {value:%} of rows: a unit switch") }}
                when fault = 'unit switch'
                then
                    {{ driftgauge.sentence("`{column_name}` is {1 / scale_factor:n} times as small as usual in {value:%} of rows: a unit switch") }}
                when fault = 'sentinel'
                then
                    {{ driftgauge.sentence("`{column_name}` holds the sentinel value {repeated_value:N} in {value:%} of rows") }}
                when fault = 'out of bounds'
                then
                    {{ driftgauge.sentence("`{column_name}` is outside its declared bounds in {value:%} of rows") }}
                when fault = 'constant' and mean is null
                then {{ driftgauge.sentence("`{column_name}` is stuck at `{gained_bin}` in every row") }}
                when fault is not null
                then
                    {{ driftgauge.sentence("`{column_name}` is stuck at {coalesce(repeated_value, mean):N} in {value:%} of rows") }}
            end as finding,
            has_moved or {{ driftgauge.ratio("out_of_range_count", "row_count") }} > 0.01 as is_affected
        from sized
        where slice_key = 'all' or fault is not null or has_moved or out_of_range_count > 0.01 * row_count
    ),

    -- Raw values are examined for all traffic only. A slice shares in the fault if its own counts have moved.
    spread as (
        select
            *,
            is_breach
            or (
                coalesce(is_affected, false)
                and bool_or(is_breach and slice_key = 'all') over (
                    partition by monitor, window_start, column_name
                )
            ) as is_broken
        from found
    )

select
    monitor,
    window_start,
    slice_key,
    slice_value,
    'broken_values' as rule,
    column_name as subject,
    case when is_breach or slice_key = 'all' then value end as value,
    threshold,
    is_broken as is_large,
    is_broken as is_breach,
    finding
from spread
where slice_key = 'all' or is_broken
