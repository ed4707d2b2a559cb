-- Each share of rows that a rule watches, beside the reference's, and the words for it.
{{ config(materialized="driftgauge_view") }}

{% set keys = "monitor, window_start, slice_key, slice_value, windows_a_year, slice_count, row_count" %}
with
    columns as (select * from {{ ref("int_driftgauge__judged_columns") }}),
    windows as (select * from {{ ref("int_driftgauge__judged_windows") }} where can_be_judged)

select
    {{ keys }},
    'null_rate' as rule,
    column_name as subject,
    column_count as subject_count,
    {{ driftgauge.ratio("row_count - value_count", "row_count") }} as rate,
    {{ driftgauge.ratio("reference_row_count - reference_value_count", "reference_row_count") }}
    as reference_rate,
    reference_row_count,
    missing_spread as spread,
    case
        when row_count - value_count > 2 * null_count then 'is NaN, infinite or unreadable' else 'is NULL'
    end as what
from columns
where column_role in ('feature', 'output') and is_comparable

union all
select
    {{ keys }},
    'unseen_categories',
    column_name,
    column_count,
    {{ driftgauge.ratio("unseen_count", "row_count") }},
    {{ driftgauge.ratio("reference_unseen_count", "reference_row_count") }},
    reference_row_count,
    unseen_spread,
    case
        when unseen_count = 0
        then null
        when top_unseen_count < 0.9 * unseen_count
        then 'has new values, led by `' || top_unseen_value || '`,'
        -- A recoding: a known value has lost about as many rows as the new one has.
        when
            (lost_reference_share - lost_share) * value_count
            > greatest(0.8, lost_reference_share + 0.1) * unseen_count
        then 'has a new value, `' || top_unseen_value || '`, in place of `' || lost_bin || '`,'
        else 'has a new value, `' || top_unseen_value || '`,'
    end
from columns
where column_role = 'feature' and unseen_count is not null

union all
select
    {{ keys }},
    case
        column_role
        when 'error'
        then 'error_rate'
        when 'decode_failed'
        then 'decode_failures'
        else 'flag_rate'
    end,
    column_name,
    case when column_role in ('flag', 'proxy') then column_count else 1 end,
    {{ driftgauge.flag_rate() }},
    {{ driftgauge.flag_rate("reference_") }},
    reference_row_count,
    flag_spread,
    'is set'
from columns
where
    column_role in ('flag', 'proxy', 'error', 'decode_failed')
    and (is_comparable or reference_row_count is null)

union all
select
    {{ keys }},
    'null_rate',
    column_name,
    column_count,
    {{ driftgauge.ratio("row_count - value_count", "row_count") }},
    {{ driftgauge.ratio("reference_row_count - reference_value_count", "reference_row_count") }},
    reference_row_count,
    0,
    case
        when 2 * wrong_length_count > row_count - value_count
        then
            {{ driftgauge.sentence("has {commonest_wrong_length} dimensions and not {dimensions}, as from a new encoder,") }}
        else 'is NULL, zero or not finite'
    end
from ({{ driftgauge.current("driftgauge_store__vector_drift") }}) as vectors
inner join windows using (monitor, window_start)
where
    source = 'log'
    and value_count is not null
    and not is_joint
    and row_count >= {{ driftgauge.limit("fewest_slice_rows") }}

union all
select
    monitor,
    window_start,
    'all',
    'all',
    windows_a_year,
    slice_count,
    row_count,
    'duplicate_ids',
    'all',
    1,
    {{ driftgauge.ratio("duplicate_count", "row_count") }},
    null,
    null,
    0,
    null
from ({{ driftgauge.current("driftgauge_store__duplicates") }}) as duplicates
inner join windows using (monitor, window_start)
