-- A finding is a warning: the build has done its job.
{{ config(severity="warn") }} {{ driftgauge.open_incidents(["page", "ticket"]) }}
