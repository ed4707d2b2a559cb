-- The measurements that can be judged, with the noise that the reference shows for each.
{{ config(materialized="driftgauge_view") }}

with
    measurements as ({{ driftgauge.current("driftgauge_store__measurements") }}),
    noise as (select * from {{ ref("int_driftgauge__column_noise") }})

select
    measurements.*,
    windows.windows_a_year,
    windows.column_count,
    windows.slice_count,
    -- A segment differs from the whole by nature, so it needs its own baseline. Versions share their traffic.
    measurements.slice_key in ('all', 'model_version')
    or coalesce(measurements.has_own_baseline, false) as is_comparable,
    {% for name in ["missing_spread", "unseen_spread", "flag_spread", "psi_spread", "usual_psi"] %}
        coalesce(own.{{ name }}, whole.{{ name }}, 0) as {{ name }},
    {% endfor %}
    coalesce(own.is_ever_constant, whole.is_ever_constant, false) as is_ever_constant,
    whole.usual_psi is not null as has_reference_windows,
    columns.lower_bound is not null or columns.upper_bound is not null as has_bounds
from measurements
inner join
    {{ ref("int_driftgauge__judged_windows") }} as windows
    on measurements.monitor = windows.monitor
    and measurements.window_start = windows.window_start
left join
    {{ ref("driftgauge__columns") }} as columns
    on measurements.monitor = columns.monitor
    and measurements.column_name = columns.column_name
    and measurements.column_role = columns.column_role
{% for name in ["own", "whole"] %}
    left join
        noise as {{ name }}
        on measurements.reference_id = {{ name }}.reference_id
        and measurements.column_key = {{ name }}.column_key
        and {{ name }}.slice_key = {{ "measurements.slice_key" if name == "own" else "'all'" }}
        and {{ name }}.slice_value = {{ "measurements.slice_value" if name == "own" else "'all'" }}
{% endfor %}
where
    windows.can_be_judged
    and measurements.row_count >= {{ driftgauge.limit("fewest_slice_rows") }}
    and coalesce(columns.can_alert, measurements.column_role <> 'output')
