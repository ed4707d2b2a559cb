-- PSI past its threshold, and past both what sampling gives and what the reference's own windows show.
with
    columns as (
        select
            *,
            case when column_role = 'feature' then 'feature_drift' else 'prediction_drift' end as rule,
            -- New values at the reference's own rate are no drift, although its unseen bin is empty.
            case
                when unseen_count * reference_row_count <= 2e0 * reference_unseen_count * row_count
                then pooled_psi
                else psi
            end as value
        from {{ ref("int_driftgauge__judged_columns") }}
        where column_role in ('feature', 'output') and is_comparable and psi is not null
    ),

    tested as (
        select columns.*, rules.threshold, {{ driftgauge.critical_z("column_count", "rules.windows") }} as z
        from columns
        inner join {{ ref("driftgauge__rules") }} as rules using (monitor, rule)
        where slice_key = 'all' or value > least(rules.threshold, 0.1)
    ),

    limited as (
        select
            *,
            {{ driftgauge.sampling_psi("bin_count", "value_count", "reference_value_count", "z") }}
            + usual_psi
            + z * psi_spread as noise_limit
        from tested
    ),

    -- A version that is given only some kinds of traffic differs in its categories, while the whole does not.
    judged as (
        select
            *,
            value > noise_limit
            and slice_key = 'model_version'
            and rule = 'feature_drift'
            and mean is null
            and not bool_or(slice_key = 'all' and value > noise_limit) over (
                partition by monitor, window_start, column_key
            ) as is_routed
        from limited
    )

select
    monitor,
    window_start,
    slice_key,
    slice_value,
    rule,
    column_name as subject,
    value,
    threshold,
    value > threshold as is_large,
    value > threshold and value > noise_limit as is_breach,
    case
        when value <= threshold
        then null
        when abs(mean - reference_mean) > 0.1 * reference_stddev
        then
            {{ driftgauge.sentence("`{column_name}` has drifted (PSI {value:n}): its mean went from {reference_mean:n} to {mean:n}") }}
        when lost_reference_share - lost_share > 1.2 * (gained_share - gained_reference_share)
        then
            {{ driftgauge.sentence(
            "`{column_name}` has drifted (PSI {value:n}): `{lost_bin}` went from {lost_reference_share:%} to {lost_share:%} of rows"
        ) }}
        else
            {{ driftgauge.sentence(
            "`{column_name}` has drifted (PSI {value:n}): `{gained_bin}` went from {gained_reference_share:%} to {gained_share:%} of rows"
        ) }}
    end as finding,
    value > noise_limit and not is_routed as is_beyond_noise,
    is_routed and value > threshold as is_routed
from judged
