-- Rules on a share of rows: missing and unseen values, flags, decode failures, errors and repeated ids.
with
    rates as (select * from {{ ref("int_driftgauge__rates") }}),

    -- Training sets seldom hold serving columns. The log's first three windows then stand in.
    first_windows as (
        select
            monitor,
            window_start,
            slice_key,
            slice_value,
            rule,
            subject,
            sum(case when place <= 3 then rate * row_count end) over earlier as early_count,
            sum(case when place <= 3 then row_count end) over earlier as early_rows
        from
            (
                select
                    *,
                    row_number() over (
                        partition by monitor, slice_key, slice_value, rule, subject order by window_start
                    ) as place
                from rates
                where reference_rate is null
            ) as numbered
        window
            earlier as (
                partition by monitor, slice_key, slice_value, rule, subject
                order by window_start
                rows between unbounded preceding and 1 preceding
            )
    ),

    based as (
        select
            rates.*,
            rules.threshold,
            rules.windows,
            case
                when rule in ('error_rate', 'duplicate_ids')
                then rules.threshold
                when reference_rate is not null
                then reference_rate
                -- A service that has failed to decode from its first day has no claim to that as its normal.
                when rule = 'decode_failures'
                then least(coalesce(early_count / early_rows, 1), 0.02e0)
                else early_count / early_rows
            end as baseline,
            case
                when rule in ('error_rate', 'duplicate_ids')
                then 1e9
                else coalesce(reference_row_count, early_rows, 1e9)
            end as baseline_rows
        from rates
        inner join {{ ref("driftgauge__rules") }} as rules using (monitor, rule)
        left join first_windows using (monitor, window_start, slice_key, slice_value, rule, subject)
    ),

    sized as (
        select
            *,
            {{ driftgauge.is_large_rise("rule") }} as is_large,
            {{ driftgauge.critical_z("subject_count", "windows") }} as z
        from based
        where baseline is not null
    )

select
    monitor,
    window_start,
    slice_key,
    slice_value,
    rule,
    subject,
    rate as value,
    case
        when rule in ('error_rate', 'duplicate_ids')
        then threshold
        when rule in ('flag_rate', 'decode_failures')
        then greatest(baseline + threshold, 2 * baseline)
        else baseline + threshold
    end as threshold,
    is_large,
    case
        when is_large
        -- A column that was there and is wholly gone has broken, however much it varied before.
        then
            {{ driftgauge.rate_z("rate", "row_count", "baseline", "baseline_rows") }} > z
            and (rate > baseline + z * spread or rate = 1)
        else false
    end as is_breach,
    case
        when not is_large
        then null
        when rule = 'duplicate_ids'
        then {{ driftgauge.sentence("{rate:%} of rows repeat an id") }}
        when rule = 'error_rate'
        then {{ driftgauge.sentence("{rate:%} of requests fail (limit {threshold:%})") }}
        else {{ driftgauge.sentence("`{subject}` {what} in {rate:%} of rows (usually {baseline:%})") }}
    end as finding
from sized
where slice_key = 'all' or is_large
