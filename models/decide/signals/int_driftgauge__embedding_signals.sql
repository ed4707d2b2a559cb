-- MMD past its threshold and beyond noise, or five times the usual share of vectors far from the centroid.
with
    drift as ({{ driftgauge.current("driftgauge_store__vector_drift") }} and mmd is not null),

    noise as (
        select
            reference_id,
            column_name,
            greatest(avg(mmd), 0) as usual_mmd,
            {{ driftgauge.spread("mmd", "power(mmd_noise, 2)") }} as mmd_spread,
            {{ driftgauge.spread("share_beyond_p99", "0.0099e0 / value_count") }} as outlier_spread
        from drift
        where source = 'reference' and slice_key = 'all'
        group by reference_id, column_name
    ),

    judged as (
        select
            drift.*, windows.windows_a_year, windows.slice_count, rules.threshold, rules.windows as run_length
        from drift
        inner join
            {{ ref("int_driftgauge__judged_windows") }} as windows
            on drift.monitor = windows.monitor
            and drift.window_start = windows.window_start
        inner join
            {{ ref("driftgauge__rules") }} as rules
            on drift.monitor = rules.monitor
            and rules.rule = 'embedding_drift'
        where
            drift.source = 'log'
            and windows.can_be_judged
            and drift.value_count >= {{ driftgauge.limit("fewest_slice_rows") }}
            and (drift.has_own_baseline or drift.slice_key = 'model_version')
    ),

    -- MMD's tail is longer than a normal one, and is given one deviation more.
    tested as (
        select *, {{ driftgauge.critical_z(1, "run_length") }} + 1 as z
        from judged
        left join noise using (reference_id, column_name)
    ),

    decided as (
        select
            *,
            mmd > threshold and mmd > z * mmd_noise + coalesce(usual_mmd + z * mmd_spread, 0) as has_moved,
            coalesce(
                share_beyond_p99 > 0.05
                and share_beyond_p99 > 0.01 + z * coalesce(outlier_spread, 0)
                and {{ driftgauge.rate_z("share_beyond_p99", "value_count", "0.01e0", "reference_value_count") }}
                > z,
                false
            ) as has_outliers
        from tested
    )

select
    monitor,
    window_start,
    slice_key,
    slice_value,
    'embedding_drift' as rule,
    column_name as subject,
    mmd as value,
    threshold,
    mmd > threshold or has_outliers as is_large,
    has_moved or has_outliers as is_breach,
    case
        when is_joint
        then {{ driftgauge.sentence("The numeric features, taken together, have drifted (MMD {mmd:n})") }}
        -- Vectors from an unrelated encoder stand at right angles to the old centroid.
        when share_beyond_p99 > 0.9 and mean_cosine_distance > 0.85
        then
            {{ driftgauge.sentence("`{column_name}` is in a new space, as from a new encoder: {share_beyond_p99:%} of vectors are far from the reference (MMD {mmd:n})") }}
        else
            {{ driftgauge.sentence("`{column_name}` has drifted (MMD {mmd:n}), with {share_beyond_p99:%} of vectors far from the reference") }}
    end as finding
from decided
