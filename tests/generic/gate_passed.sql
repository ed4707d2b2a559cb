{# Fails unless the gate exists and its candidate has passed. #}
{% test gate_passed(model, gate) %}
    select coalesce(checks.reason, 'There is no such gate.') as reason
    from {{ driftgauge.finished_build() }} as finish
    left join
        {{ ref("driftgauge__promotion_gate") }} as checks
        on checks.gate = {{ driftgauge.literal(gate) }}
        and checks.check_name = 'overall'
    where not coalesce(checks.passed, false)
{% endtest %}
