name: driftgauge
version: "0.1.0"
config-version: 2
require-dbt-version: [">=1.11.0", "<2.0.0"]
profile: driftgauge

flags:
  send_anonymous_usage_stats: false

models:
  driftgauge:
    +materialized: driftgauge_table
    metrics:
      # Thin views over the stores, so that a daily build does not rewrite the history.
      +materialized: driftgauge_view
      int_driftgauge__current_parts: {+materialized: driftgauge_table}
      int_driftgauge__maturity: {+materialized: driftgauge_table}
      int_driftgauge__scored: {+materialized: driftgauge_table}
      driftgauge__windows: {+materialized: driftgauge_table}
