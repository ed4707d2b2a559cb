-- The bins of each new reference. Numeric bins include their lower edge, and the outer two are open-ended.
with
    cuts as (select * from {{ ref("int_driftgauge__numeric_cuts") }}),

    categories as (
        select *
        from {{ ref("driftgauge_store__reference_categories") }}
        where part_id >= {{ driftgauge.first_part_id(0) }} and bin_index < 20
    ),

    upper_ends as (
        select part_id, value, is_after, minimum, maximum
        from cuts
        union all
        select distinct part_id, null, false, minimum, maximum
        from cuts
    ),

    intervals as (
        select
            part_id,
            row_number() over rising - 1 as bin_index,
            lag(value) over rising as lower_bound,
            coalesce(not lag(is_after) over rising, false) as includes_lower,
            value as upper_bound,
            is_after as includes_upper,
            minimum,
            maximum
        from upper_ends
        window rising as (partition by part_id order by value nulls last, is_after)
    ),

    -- Six digits, unless the column's values differ only in later ones.
    worded as (
        select
            *,
            {% for side in ["lower", "upper"] %}
                case
                    when is_fine
                    then {{ driftgauge.number_text(side ~ "_bound", 12) }}
                    else {{ driftgauge.number_text(side ~ "_bound", 6) }}
                end as {{ side ~ "_text" }}{{ "," if not loop.last }}
            {% endfor %}
        from
            (
                select
                    *,
                    bool_or(not includes_upper and upper_bound - lower_bound < 1e-4 * abs(upper_bound)) over (
                        partition by part_id
                    ) as is_fine
                from intervals
            ) as measured
    ),

    bins as (
        select
            part_id,
            bin_index,
            'range' as bin_kind,
            case
                when includes_upper
                then '= ' || upper_text
                when lower_bound is null
                then '< ' || upper_text
                when upper_bound is null
                then case when includes_lower then '>= ' else '> ' end || lower_text
                else case when includes_lower then '[' else '(' end || lower_text || ', ' || upper_text || ')'
            end as bin_label,
            lower_bound,
            upper_bound,
            includes_upper,
            minimum,
            maximum
        from worded
        union all
        select part_id, bin_index, 'category', value, null, null, null, null, null
        from categories
        union all
        select part_id, count(*), 'other', 'other', null, null, null, null, null
        from categories
        group by part_id
        union all
        select part_id, count(*) + 1, 'unseen', 'unseen', null, null, null, null, null
        from categories
        group by part_id
    )

select parts.monitor, parts.reference_id, parts.column_name, parts.column_key, bins.*
from bins
inner join {{ ref("int_driftgauge__scanned_parts") }} as parts on bins.part_id = parts.part_id
