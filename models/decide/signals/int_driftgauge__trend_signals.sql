-- A steady rise in a feature's PSI that will breach within 30 windows if it goes on.
-- The square root is fitted, since that is what rises in a straight line while a mean does.
{% set spans = [10, 30] %}
with
    history as (
        select
            drift.*,
            monitors.window_grain,
            sqrt(greatest(drift.value, 0)) as height,
            {{ driftgauge.days_between("monitors.as_of", "drift.window_start") }}
            / {{ driftgauge.window_days("monitors.window_grain") }} as position,
            rules.threshold as limit_psi
        from {{ ref("int_driftgauge__drift_signals") }} as drift
        inner join {{ ref("driftgauge__monitors") }} as monitors on drift.monitor = monitors.monitor
        inner join
            {{ ref("driftgauge__rules") }} as rules
            on drift.monitor = rules.monitor
            and rules.rule = 'gradual_drift'
        where drift.rule = 'feature_drift' and drift.slice_key = 'all'
    ),

    fitted as (
        select
            *,
            -- A single step scores at most 0.76 here, so only a rise that goes on will do.
            coalesce(
                {% for span in spans %}
                    {% set frame = "over (partition by monitor, subject order by window_start rows " ~ (span - 1) ~ " preceding)" %}
                    case
                        when
                            count(*) {{ frame }} >= {{ 0.8 * span }}
                            and regr_r2(height, position) {{ frame }} > 0.82
                        then regr_slope(height, position) {{ frame }}
                    end{{ "," if not loop.last }}
                {% endfor %}
            ) as slope,
            bool_or(is_breach) over (
                partition by monitor, subject order by window_start rows 9 preceding
            ) as has_breached
        from history
    ),

    projected as (
        select
            *,
            case
                when slope > 1e-6 and is_beyond_noise and value > limit_psi / 5 and not has_breached
                then greatest(ceil((sqrt(limit_psi) - height) / slope), 1)
            end as windows_left
        from fitted
    ),

    dated as (
        select
            *,
            case
                when windows_left <= 30
                then {{ driftgauge.add_windows("window_start", "windows_left", "window_grain") }}
            end as due
        from projected
    )

select
    monitor,
    window_start,
    slice_key,
    slice_value,
    'gradual_drift' as rule,
    subject,
    value,
    limit_psi as threshold,
    due is not null as is_large,
    due is not null as is_breach,
    case
        when due is not null
        then
            {{ driftgauge.sentence("`{subject}` is drifting steadily (PSI {value:n}), and on course to pass {limit_psi:n} around {due:d}") }}
    end as finding
from dated
