{#
    The start of a generic test: a column of the user's own model, binned by a monitor's frozen reference.
    It gives the CTEs `baseline` (one row, NULLs if the monitor has no such column), `counts` and `totals`.
#}
{% macro against_reference(model, column_name, monitor, rule, threshold) %}
    {% set text = {"sql": "text", "family": "text"} %}
    {% set name = driftgauge.literal(column_name | trim('"`') | lower) %}
    with
        baseline as (
            select
                baselines.*,
                columns.column_kind,
                coalesce(
                    {{ "null" if threshold is none else driftgauge.double(threshold) }}, rules.threshold
                ) as threshold
            from {{ driftgauge.finished_build() }} as finish
            left join
                {{ ref("driftgauge__monitors") }} as monitors
                on monitors.monitor = {{ driftgauge.literal(monitor) }}
            left join
                {{ ref("driftgauge__rules") }} as rules
                on monitors.monitor = rules.monitor
                and rules.rule = '{{ rule }}'
            left join
                {{ ref("driftgauge__columns") }} as columns
                on monitors.monitor = columns.monitor
                and lower(columns.column_name) = {{ name }}
                and columns.column_role in ('feature', 'output')
            left join
                {{ ref("int_driftgauge__baselines") }} as baselines
                on monitors.reference_id = baselines.reference_id
                and columns.column_key = baselines.column_key
                and baselines.slice_key = 'all'
                and baselines.season = 'any'
        ),

        {% for cte, store in [("bins", "reference_bins"), ("categories", "reference_categories")] %}
            {{ cte }} as (
                select *
                from ({{ driftgauge.current("driftgauge_store__" ~ store) }}) as frozen
                semi join baseline using (reference_id, column_key)
            ),
        {% endfor %}

        distinct_values as (
            select text, {{ driftgauge.as_category(text, is_loose=true) }} as loose_text, row_count
            from
                (
                    select cast({{ column_name }} as string) as text, count(*) as row_count
                    from {{ model }}
                    group by 1
                ) as given
        ),

        numbers as (
            select *, {{ driftgauge.as_number({"sql": "loose_text", "family": "text"}) }} as number
            from distinct_values
        ),

        placed as (
            select numbers.row_count, min(bins.bin_index) as bin_index
            from numbers
            inner join
                bins on coalesce(number < upper_bound or (includes_upper and number = upper_bound), true)
            where bins.bin_kind = 'range' and {{ driftgauge.is_usable("number") }}
            group by numbers.text, numbers.row_count
            union all
            select distinct_values.row_count, coalesce(exact.bin_index, loose.bin_index, bins.bin_index)
            from distinct_values
            inner join bins on bins.bin_kind = 'unseen'
            left join categories as exact on distinct_values.text = exact.value
            left join categories as loose on distinct_values.loose_text = loose.value
            where distinct_values.text is not null
        ),

        counts as (
            select
                frozen.bin.bin_kind,
                frozen.bin.row_count as reference_count,
                coalesce(sum(placed.row_count), 0) as row_count
            from (select {{ driftgauge.explode("bins") }} as bin from baseline) as frozen
            left join placed on frozen.bin.bin_index = placed.bin_index
            group by frozen.bin.bin_index, frozen.bin.bin_kind, frozen.bin.row_count
        ),

        totals as (
            select
                (select sum(row_count) from distinct_values) as row_count,
                (select sum(row_count) from counts) as value_count,
                (select sum(row_count) from counts where bin_kind = 'unseen') as unseen_count
        )
{% endmacro %}


{# The rest of a test of a rate. It also fails if there is nothing to compare, so that a typo cannot pass. #}
{% macro rate_test(rule, count, reference_count) %}
    select rate, baseline, threshold
    from
        (
            select
                {{ driftgauge.ratio(count, "totals.row_count") }} as rate,
                totals.row_count,
                {{ driftgauge.ratio(reference_count, "baseline.row_count") }} as baseline,
                baseline.row_count as baseline_rows,
                baseline.threshold
            from totals
            cross join baseline
        ) as rates
    where
        baseline is null
        or (
            {{ driftgauge.is_large_rise("'" ~ rule ~ "'") }}
            and {{ driftgauge.rate_z("rate", "row_count", "baseline", "baseline_rows") }} > 3
        )
{% endmacro %}
