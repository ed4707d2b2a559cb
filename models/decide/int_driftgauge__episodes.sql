-- An episode opens after its rule's number of breaches in a row, and resolves after as many clean windows.
{% set problem = "monitor, rule, subject" %}
{% set alike = problem ~ ", is_breach, is_in_doubt" %}
{% set in_order = "partition by " ~ problem ~ " order by window_start" %}
with
    monitors as (select * from {{ ref("driftgauge__monitors") }}),

    readings as (
        select
            *,
            row_number() over ({{ in_order }})
            - row_number() over (partition by {{ alike }} order by window_start) as run
        from {{ ref("int_driftgauge__readings") }} as readings
        semi join
            (select {{ problem }} from {{ ref("int_driftgauge__readings") }} where is_breach) as breached
            using ({{ problem }})
    ),

    runs as (
        select
            *,
            row_number() over (partition by {{ alike }}, run order by window_start) as place,
            min(window_start) over (partition by {{ alike }}, run) as run_start,
            max(case when is_breach then window_start end) over ({{ in_order }}) as last_breach_so_far,
            max(case when is_breach then window_start end) over (
                partition by {{ problem }}
            ) as last_breach_ever
        from readings
    ),

    full_runs as (
        select runs.*, coalesce(lag(is_breach) over ({{ in_order }}), false) as was_open
        from runs
        inner join {{ ref("driftgauge__rules") }} as rules using (monitor, rule)
        where runs.place = rules.windows and not runs.is_in_doubt
    ),

    turns as (
        select
            *,
            lead(window_start) over ({{ in_order }}) as next_turn,
            coalesce(lead(last_breach_so_far) over ({{ in_order }}), last_breach_ever) as last_breach
        from full_runs
        where is_breach <> was_open
    ),

    known_changes as (
        {% set rows = [] %}
        {% for monitor in driftgauge.known_monitors() %}
            {% for change in monitor.known_changes %}
                {% do rows.append([monitor.name, driftgauge.microseconds(change.date), change.note or "a known change"]) %}
            {% endfor %}
        {% endfor %}
        {{ driftgauge.literal_rows({"monitor": "string", "changed_at": "timestamp", "note": "string"}, rows) }}
    ),

    -- A change explains what starts in its own window, or in the two weeks after it.
    -- Not so a value that replaces another on a later day: a launch does not recode.
    explained as (
        select
            turns.monitor,
            turns.rule,
            turns.subject,
            turns.window_start,
            max(known_changes.note) as known_change
        from turns
        inner join monitors on turns.monitor = monitors.monitor
        inner join known_changes on turns.monitor = known_changes.monitor
        where
            (turns.rule = 'unseen_categories' or turns.rule in {{ driftgauge.input_drift_rules() }})
            and known_changes.changed_at
            < {{ driftgauge.add_windows("turns.run_start", 1, "monitors.window_grain") }}
            and {{ driftgauge.days_between("known_changes.changed_at", "turns.run_start") }}
            <= greatest(14, {{ driftgauge.window_days("monitors.window_grain") }})
            and (
                known_changes.changed_at >= date_trunc('day', turns.run_start)
                or turns.finding not like '%`, in place of `%'
            )
        group by turns.monitor, turns.rule, turns.subject, turns.window_start
    ),

    watched as (
        select distinct monitor, column_name as subject, true as is_watched
        from {{ ref("driftgauge__columns") }}
    )

select
    {{ problem }},
    slice_key,
    slice_value,
    value,
    threshold,
    finding,
    run_start as first_window_start,
    window_start as opened_window_start,
    last_breach as last_breach_window_start,
    -- A column that is no longer watched will never be found clean.
    case
        when
            next_turn is null
            and is_watched is null
            and rule not in (
                'schema',
                'volume',
                'stale_log',
                'duplicate_ids',
                'task_metric',
                'estimated_metric',
                'label_drift'
            )
        then {{ driftgauge.add_windows("last_breach", 1, "window_grain") }}
        else next_turn
    end as resolved_window_start,
    known_change
from turns
inner join monitors using (monitor)
left join explained using ({{ problem }}, window_start)
left join watched using (monitor, subject)
where is_breach
