-- What a window is compared with: the reference's windows pooled, by slice, as a whole and by season.
{% set keys = "reference_id, column_key, slice_key, slice_value, season" %}
with
    counts as ({{ driftgauge.pending("driftgauge_store__reference_counts") }}),
    bins as ({{ driftgauge.pending("driftgauge_store__reference_bins") }}),

    seasonal as (
        select counts.*, 'any' as season
        from counts
        union all
        select counts.*, {{ driftgauge.season_of("monitors.season", "counts.window_start") }}
        from counts
        inner join {{ ref("driftgauge__monitors") }} as monitors on counts.monitor = monitors.monitor
        where monitors.season is not null
    ),

    centred as (
        select
            *,
            -- Taken about one of the means, so that a constant column's pooled mean is that constant exactly.
            min(mean) over pool
            + {{ driftgauge.ratio("sum(value_count * (mean - lowest_mean)) over pool", "sum(value_count) over pool") }}
            as pooled_mean
        from (select *, min(mean) over (partition by {{ keys }}) as lowest_mean from seasonal) as anchored
        window pool as (partition by {{ keys }})
    ),

    totals as (
        select
            {{ keys }},
            cast(sum(row_count) as bigint) as row_count,
            cast(sum(null_count) as bigint) as null_count,
            cast(sum(value_count) as bigint) as value_count,
            cast(sum(unseen_count) as bigint) as unseen_count,
            min(pooled_mean) as mean,
            sqrt(
                {{ driftgauge.ratio(
                    "sum((value_count - 1) * power(coalesce(stddev, 0), 2) + value_count * power(mean - pooled_mean, 2))",
                    "greatest(sum(value_count) - 1, 0)",
                ) }}
            ) as stddev
        from centred
        group by {{ keys }}
    ),

    bin_totals as (
        select
            {{ keys }},
            bins.bin_index,
            bins.bin_kind,
            bins.bin_label,
            cast(sum({{ driftgauge.bin_count("seasonal", "bins") }}) as bigint) as row_count
        from seasonal
        inner join bins using (reference_id, column_key)
        group by {{ keys }}, bins.bin_index, bins.bin_kind, bins.bin_label
    ),

    histograms as (
        select
            {{ keys }},
            {{ driftgauge.collect(driftgauge.struct({"bin_index": "bin_index", "bin_kind": "bin_kind", "bin_label": "bin_label", "row_count": "row_count"})) }}
            as bins
        from bin_totals
        group by {{ keys }}
    )

select row_number() over (order by {{ keys }}) as baseline_id, *
from totals
left join histograms using ({{ keys }})
