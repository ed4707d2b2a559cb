-- Each metric of each window and slice, from the best labels that there are, beside the reference's value.
{% set slice = "monitor, window_start, slice_key, slice_value" %}
with
    stored as ({{ driftgauge.current("driftgauge_store__performance") }} and label_source is not null),
    reference as (
        select * from stored where source = 'reference' and window_start = {{ driftgauge.undated() }}
    ),

    windows as (
        select
            windows.monitor,
            windows.window_start,
            windows.reference_id,
            not windows.is_closed
            or coalesce(
                {{ driftgauge.days_between("windows.window_end", "monitors.as_of") }} < coalesce(
                    monitors.mature_after_days,
                    case when maturity.monitor is null then 0 else maturity.learnt_days end
                ),
                true
            ) as is_immature
        from {{ ref("driftgauge__windows") }} as windows
        inner join {{ ref("driftgauge__monitors") }} as monitors on windows.monitor = monitors.monitor
        left join {{ ref("int_driftgauge__maturity") }} as maturity on windows.monitor = maturity.monitor
    ),

    -- Reviewers' answers stand in until the window's own labels are there and mature.
    sources as (
        select
            stored.monitor,
            stored.window_start,
            windows.reference_id,
            case
                when
                    bool_or(stored.label_source = 'review')
                    and (
                        windows.is_immature
                        or not bool_or(stored.label_source = 'labels' and stored.labelled_count > 0)
                    )
                then 'review'
                else 'labels'
            end as label_source,
            windows.is_immature,
            bool_or(
                stored.label_source = 'review' and stored.labelled_count < 0.8 * stored.row_count
            ) as is_review_unfinished
        from stored
        inner join windows on stored.monitor = windows.monitor and stored.window_start = windows.window_start
        where stored.source = 'log' and stored.slice_key = 'all'
        group by stored.monitor, stored.window_start, windows.reference_id, windows.is_immature
    ),

    traffic as (
        select {{ slice }}, max(row_count) as traffic_count
        from stored
        where source = 'log' and label_source = 'labels'
        group by {{ slice }}
    ),

    chosen as (
        select
            stored.*,
            traffic.traffic_count,
            sources.reference_id as window_reference_id,
            case
                when sources.label_source = 'review'
                then sources.is_review_unfinished
                else sources.is_immature
            end as is_provisional
        from stored
        inner join traffic using ({{ slice }})
        inner join sources using (monitor, window_start)
        where
            stored.source = 'log'
            and (stored.label_source = sources.label_source or stored.metric = 'mean_score')
    )

select
    chosen.monitor,
    chosen.window_start,
    chosen.slice_key,
    chosen.slice_value,
    chosen.metric,
    chosen.class,
    chosen.value,
    chosen.lower_bound,
    chosen.upper_bound,
    chosen.standard_error,
    chosen.labelled_count,
    chosen.traffic_count as row_count,
    chosen.label_source,
    chosen.is_provisional,
    chosen.window_reference_id as reference_id,
    own.part_id is not null as has_own_baseline,
    coalesce(own.labelled_count, whole.labelled_count) as reference_count,
    case when own.part_id is null then whole.value else own.value end as reference_value,
    case
        when own.part_id is null then whole.standard_error else own.standard_error
    end as reference_standard_error
from chosen
{% for name in ["own", "whole"] %}
    left join
        reference as {{ name }}
        on chosen.window_reference_id = {{ name }}.reference_id
        and chosen.metric = {{ name }}.metric
        and chosen.class = {{ name }}.class
        {% if name == "own" %}
            and chosen.slice_key = own.slice_key
            and chosen.slice_value = own.slice_value
            and own.labelled_count >= {{ driftgauge.limit("fewest_rows") }}
        {% else %} and whole.slice_key = 'all'
        {% endif %}
{% endfor %}
