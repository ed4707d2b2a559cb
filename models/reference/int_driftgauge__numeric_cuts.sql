-- A new reference's numeric cuts: at the deciles, and on both sides of any value with 10% of the rows.
{% set value_at = driftgauge.element("chunks.sorted_values", "cast(ranks.rank - chunks.first_rank + 1 as integer)") %}
with
    chunks as (
        select *, {{ driftgauge.array_length("sorted_values") }} as size
        from {{ ref("driftgauge_store__reference_values") }}
        where part_id >= {{ driftgauge.first_part_id(0) }} and season = 'any'
    ),

    -- Steps of 5%, so that a value with 10% of the rows is sure to be met twice.
    steps as (
        select *, {{ driftgauge.explode(driftgauge.numbers(0, 20)) }} as step
        from (select distinct part_id, value_count from chunks) as columns
    ),

    ranks as (
        select
            *,
            ((value_count - 1) * step % 20) / 20e0 as fraction,
            least(
                {{ driftgauge.divide_whole("(value_count - 1) * step", 20) }} + side, value_count - 1
            ) as rank
        from (select *, {{ driftgauge.explode(driftgauge.numbers(0, 1)) }} as side from steps) as sides
    ),

    neighbours as (
        select
            ranks.part_id,
            ranks.step,
            ranks.value_count,
            ranks.fraction,
            min({{ value_at }}) as below,
            max({{ value_at }}) as above
        from ranks
        inner join
            chunks
            on ranks.part_id = chunks.part_id
            and ranks.rank between chunks.first_rank and chunks.first_rank + chunks.size - 1
        group by ranks.part_id, ranks.step, ranks.value_count, ranks.fraction
    ),

    candidates as (
        select part_id, value_count, below as value
        from neighbours
        group by part_id, value_count, below
        having count(*) > 1
    ),

    heavy as (
        select candidates.part_id, candidates.value
        from candidates
        inner join
            chunks
            on candidates.part_id = chunks.part_id
            and candidates.value
            between {{ driftgauge.element("chunks.sorted_values", 1) }}
            and {{ driftgauge.element("chunks.sorted_values", "chunks.size") }}
        group by candidates.part_id, candidates.value, candidates.value_count
        having
            10 * sum({{ driftgauge.count_equal("chunks.sorted_values", "candidates.value") }})
            >= candidates.value_count
    ),

    cuts as (
        select
            part_id,
            case
                when fraction < 0.5
                then below + (above - below) * fraction
                else above - (above - below) * (1 - fraction)
            end as value,
            false as is_after
        from neighbours
        where step in (2, 4, 6, 8, 10, 12, 14, 16, 18)
        union
        select part_id, value, false
        from heavy
        union
        select part_id, value, true
        from heavy
    ),

    ranges as (select part_id, min(below) as minimum, max(above) as maximum from neighbours group by part_id)

select cuts.*, ranges.minimum, ranges.maximum
from cuts
inner join ranges on cuts.part_id = ranges.part_id
