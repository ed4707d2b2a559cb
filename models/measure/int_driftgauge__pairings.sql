-- Pairs each new measurement with its baseline: the reference's same slice and season, given enough rows.
-- Each of the reference's own windows is paired with the rest of it, to learn what noise looks like.
{% set columns = (
    "part_id, monitor, source, reference_id, window_start, slice_key, slice_value, column_name, column_role, column_kind, column_key,"
    ~ " row_count, null_count, value_count, unseen_count, mean, stddev, bin_counts"
) %}
{% set choices = [(true, true), (true, false), (false, true), (false, false)] %}
with
    baselines as (select * from {{ ref("int_driftgauge__baselines") }}),

    measured as (
        select {{ columns }}
        from {{ ref("int_driftgauge__counts") }}
        where source = 'log'
        union all
        select {{ columns }}
        from ({{ driftgauge.pending("driftgauge_store__reference_counts") }}) as frozen
        where
            window_start <> {{ driftgauge.undated() }}
            and row_count >= {{ driftgauge.limit("fewest_slice_rows") }}
    ),

    seasonal as (
        select
            measured.*,
            {{ driftgauge.season_of("monitors.season", "measured.window_start") }} as season,
            case when measured.source = 'reference' then measured.row_count else 0 end as own_rows
        from measured
        inner join {{ ref("driftgauge__monitors") }} as monitors on measured.monitor = monitors.monitor
    )

select
    row_number() over (order by seasonal.part_id, seasonal.window_start, seasonal.slice_value) as row_id,
    seasonal.*,
    coalesce(
        {% for _ in choices %}choice_{{ loop.index }}.baseline_id{{ ", " if not loop.last }}{% endfor %}
    ) as baseline_id
from seasonal
{% for is_same_slice, is_same_season in choices %}
        {% set choice = "choice_" ~ loop.index %}
    left join
        baselines as {{ choice }}
        on seasonal.reference_id = {{ choice }}.reference_id
        and seasonal.column_key = {{ choice }}.column_key
        and {{ choice }}.slice_key = {{ "seasonal.slice_key" if is_same_slice else "'all'" }}
        and {{ choice }}.slice_value = {{ "seasonal.slice_value" if is_same_slice else "'all'" }}
        and {{ choice }}.season = {{ "seasonal.season" if is_same_season else "'any'" }}
        and {{ choice }}.row_count - seasonal.own_rows
        >= {{ 1 if loop.last else driftgauge.limit("fewest_rows") }}
{% endfor %}
