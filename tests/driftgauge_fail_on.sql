-- Fails the build on open incidents, if `driftgauge_fail_on` asks for that.
{% set fail_on = var("driftgauge_fail_on", "never") %}
{{ config(enabled=fail_on in ["page", "ticket"]) }}

{{ driftgauge.open_incidents(["page", fail_on]) }}
