-- Each gate's checks on its holdout, its candidate's record in live traffic, and whether it passed them all.
with
    gates as (select * from {{ ref("int_driftgauge__holdouts") }}),

    traffic as (
        select
            gates.gate,
            gates.monitor,
            gates.candidate_version,
            serving.window_start,
            serving.request_count,
            row_number() over (partition by gates.gate order by serving.window_start desc) as recency
        from gates
        inner join
            {{ ref("driftgauge__service_health") }} as serving
            on gates.monitor = serving.monitor
            and gates.candidate_version = serving.slice_value
            and serving.slice_key = 'model_version'
        inner join
            {{ ref("driftgauge__windows") }} as windows
            on serving.monitor = windows.monitor
            and serving.window_start = windows.window_start
        where windows.can_be_judged and serving.request_count >= {{ driftgauge.limit("fewest_slice_rows") }}
    ),

    -- A fault that every version shares is not the candidate's.
    faults as (
        select traffic.gate, signals.finding || '.' as reason
        from traffic
        inner join
            (
                select *, count(*) over (partition by monitor, window_start, rule, subject) as faulty_versions
                from {{ ref("driftgauge__signals") }}
                where slice_key = 'model_version' and is_breach
            ) as signals
            on traffic.monitor = signals.monitor
            and traffic.window_start = signals.window_start
            and traffic.candidate_version = signals.slice_value
        where
            traffic.recency <= 7
            and signals.faulty_versions = 1
            and signals.finding is not null
            and signals.rule in (
                'task_metric',
                'error_rate',
                'latency',
                'decode_failures',
                'flag_rate',
                'null_rate',
                'broken_values'
            )
        union all
        select gates.gate, releases.reason
        from gates
        inner join
            {{ ref("int_driftgauge__releases") }} as releases
            on gates.monitor = releases.monitor
            and gates.candidate_version = releases.version
        where releases.is_bad and releases.next_window_start is null
    ),

    canaries as (
        select gate, candidate_version, coalesce(served.request_count, 0) as request_count, fault.reason
        from gates
        left join
            (select gate, sum(request_count) as request_count from traffic group by gate) as served using (
                gate
            )
        left join (select gate, min(reason) as reason from faults group by gate) as fault using (gate)
        where candidate_version is not null
    ),

    checks as (
        select *
        from {{ ref("int_driftgauge__holdout_checks") }}
        union all
        select
            gate,
            'canary',
            candidate_version,
            null,
            cast(request_count as double),
            request_count >= {{ driftgauge.limit("fewest_rows") }} and reason is null,
            case
                when request_count < {{ driftgauge.limit("fewest_rows") }}
                then
                    {{ driftgauge.sentence("Version {candidate_version} has {request_count} requests in windows that can be judged, which is too few.") }}
                else
                    coalesce(
                        'In its own traffic: ' || reason,
                        {{ driftgauge.sentence("It has served {request_count} requests with no fault of its own.") }}
                    )
            end
        from canaries
    )

select *
from checks
union all
select
    gate,
    'overall',
    'all',
    max(case when check_name = 'primary_metric' then incumbent_value end),
    max(case when check_name = 'primary_metric' then candidate_value end),
    coalesce(bool_or(check_name = 'primary_metric') and bool_and(passed), false),
    case
        when not coalesce(bool_or(check_name = 'primary_metric'), false)
        then 'The holdout is empty or cannot be read.'
        else
            coalesce(
                'It fails ' || nullif(
                    {{ driftgauge.join_text("case when not passed then check_name || ' (' || subject || ')' end", "check_name || subject", ", ") }},
                    ''
                )
                || '.',
                'It passes every check.'
            )
    end
from gates
left join checks using (gate)
group by gate
