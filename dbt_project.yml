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

# The demo, which is built only when this is the root project and no `driftgauge_monitors` are given.
vars:
  driftgauge_demo_as_of: "2026-05-01T06:00:00"
  driftgauge_demo_monitors:
    churn:
      log: {ref: driftgauge_demo__churn_log}
      timestamp: served_at
      reference: {ref: driftgauge_demo__churn_training}
      numeric: [tenure_months, monthly_spend, support_tickets, days_since_login]
      categorical: [plan, region]
      segments: [region]
      model_version: model_version
      task: binary
      score: churn_probability
      id: request_id
      label: churned
      labels: {ref: driftgauge_demo__churn_outcomes, known_at: recorded_at}
      proxies: [was_overridden]
      serving: {latency_ms: latency_ms, latency_sla_ms: 250, error: is_error, flags: [used_fallback]}
      bounds: {monthly_spend: {min: 0, max: 10000}}
    fruit_grading:
      log: {ref: driftgauge_demo__image_log}
      timestamp: taken_at
      reference: {ref: driftgauge_demo__image_validation}
      embeddings: [embedding]
      numeric: [brightness, width]
      segments: [camera]
      task: multiclass
      scores: {column: probabilities, classes: [ripe, unripe, bruised]}
      id: image_id
      label: grade
      review: {size: 50}
      serving: {decode_failed: decode_failed}
  driftgauge_demo_gates:
    churn_v3:
      monitor: churn
      holdout: {ref: driftgauge_demo__churn_holdout}
      incumbent: score_v1
      candidate: score_v3
      exported: score_v3_exported
      protected: [region]
      trained_until: 2026-04-15
