-- The last step: says what the build found, frees replaced rows, and fails if anything went unmeasured.
-- depends_on: {{ ref("driftgauge__promotion_gate") }}
-- depends_on: {{ ref("driftgauge_store__incidents") }}
-- depends_on: {{ ref("int_driftgauge__readers") }}
{# On Spark, freeing rows removes files, so every reader of the stores must have finished. #}
{% if var("driftgauge_publish_dir", none) is not none %}
-- depends_on: {{ ref("int_driftgauge__published") }}
{% endif %}
{% set plan, status, problems = ref("driftgauge__plan"), ref("driftgauge__status"), ref("driftgauge__problems") %}

{% if execute and flags.WHICH in ["build", "run"] and not driftgauge.is_rehearsal() %}
    {% do driftgauge.say_plan(plan) %}
    {% for row in driftgauge.fetch("select * from " ~ status ~ " where is_configured and error_count = 0 order by monitor") %}
        {% do log("driftgauge: " ~ row.monitor ~ ": " ~ row.verdict ~ ". " ~ row.summary, info=true) %}
    {% endfor %}
    {% do driftgauge.discard_replaced_rows() %}

    {% set errors = [] %}
    {% for row in driftgauge.fetch("select * from " ~ problems ~ " where severity = 'error' order by monitor, message") %}
        {% do errors.append("driftgauge: '" ~ row.monitor ~ "': " ~ row.message) %}
    {% endfor %}
    {% if errors %}
        {% do exceptions.raise_compiler_error(errors | join("\n") ~ "\nEverything else was measured.") %}
    {% endif %}
{% endif %}

select {{ driftgauge.this_build() }} as build_id
