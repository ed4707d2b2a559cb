-- Episodes, numbered so that those of one recurring problem share a number.
{% set problem = "monitor, rule, subject" %}
with
    episodes as (select * from {{ ref("int_driftgauge__episodes") }}),

    unseen as (
        select
            monitor,
            column_name as subject,
            window_start,
            row_count,
            top_unseen_value,
            top_unseen_count,
            top_unseen_values
        from ({{ driftgauge.current("driftgauge_store__measurements") }}) as measurements
        where slice_key = 'all' and unseen_count > 0
    ),

    -- With unseen values, the value recurs: one already told of is old news, and a large new one is not.
    novelty as (
        select
            episodes.monitor,
            episodes.rule,
            episodes.subject,
            episodes.first_window_start,
            bool_or(told.window_start is not null) as is_old_value,
            bool_or(
                leading_value.top_unseen_count > episodes.threshold * leading_value.row_count
            ) as is_large_value
        from episodes
        inner join
            unseen as leading_value
            on episodes.monitor = leading_value.monitor
            and episodes.subject = leading_value.subject
            and episodes.opened_window_start = leading_value.window_start
        inner join
            episodes as earlier
            on episodes.monitor = earlier.monitor
            and episodes.rule = earlier.rule
            and episodes.subject = earlier.subject
        left join
            unseen as told
            on earlier.monitor = told.monitor
            and earlier.subject = told.subject
            and told.window_start between earlier.first_window_start and earlier.last_breach_window_start
            and instr(told.top_unseen_values, '"' || leading_value.top_unseen_value || '" (') > 0
        where episodes.rule = 'unseen_categories' and earlier.first_window_start < episodes.first_window_start
        group by episodes.monitor, episodes.rule, episodes.subject, episodes.first_window_start
    ),

    spaced as (
        select
            episodes.*,
            novelty.is_old_value,
            novelty.is_large_value,
            -- A fault of one model version is not that of another, nor of them all.
            case
                when slice_key = 'model_version'
                then slice_value
            end is distinct from lag(case when slice_key = 'model_version' then slice_value end) over (
                partition by {{ problem }} order by first_window_start
            ) as is_other_version,
            greatest(60, 6 * {{ driftgauge.window_days("monitors.window_grain") }}) as memory_days,
            lag(episodes.resolved_window_start) over (
                partition by {{ problem }} order by first_window_start
            ) as last_resolved
        from episodes
        inner join {{ ref("driftgauge__monitors") }} as monitors using (monitor)
        left join novelty using ({{ problem }}, first_window_start)
    )

select
    *,
    sum(
        case
            when is_old_value
            then 0
            when is_large_value or is_other_version
            then 1
            when rule = 'unseen_categories' and last_resolved is not null
            then 0
            when {{ driftgauge.days_between("last_resolved", "first_window_start") }} <= memory_days
            then 0
            else 1
        end
    ) over (partition by {{ problem }} order by first_window_start) as recurrence
from spaced
