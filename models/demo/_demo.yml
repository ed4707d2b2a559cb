models:
  - name: driftgauge_demo__churn_training
    description: The churn model's training set.
    config: &only_as_root
      enabled: "{{ project_name == 'driftgauge' and var('driftgauge_monitors', none) is none }}"
    columns:
      - {name: tenure_months, data_type: double}
      - {name: monthly_spend, data_type: double}
      - {name: support_tickets, data_type: bigint}
      - {name: days_since_login, data_type: double}
      - {name: plan, data_type: string}
      - {name: region, data_type: string}
      - {name: churn_probability, data_type: double}
      - {name: churned, data_type: bigint}

  - name: driftgauge_demo__churn_log
    description: Four months of the churn model's traffic.
    config: *only_as_root
    columns:
      - {name: request_id, data_type: bigint}
      - {name: served_at, data_type: timestamp}
      - {name: tenure_months, data_type: double}
      - {name: monthly_spend, data_type: double}
      - {name: support_tickets, data_type: bigint}
      - {name: days_since_login, data_type: double}
      - {name: plan, data_type: string}
      - {name: region, data_type: string}
      - {name: churn_probability, data_type: double}
      - {name: model_version, data_type: string}
      - {name: latency_ms, data_type: double}
      - {name: is_error, data_type: boolean}
      - {name: used_fallback, data_type: boolean}
      - {name: was_overridden, data_type: boolean}

  - name: driftgauge_demo__churn_outcomes
    description: Whether each customer left, known days later.
    config: *only_as_root
    columns:
      - {name: request_id, data_type: bigint}
      - {name: churned, data_type: bigint}
      - {name: recorded_at, data_type: timestamp}

  - name: driftgauge_demo__churn_holdout
    description: Fresh rows, scored by the model in service and by a retrained one.
    config: *only_as_root
    columns:
      - {name: served_at, data_type: timestamp}
      - {name: region, data_type: string}
      - {name: churned, data_type: bigint}
      - {name: score_v1, data_type: double}
      - {name: score_v3, data_type: double}
      - {name: score_v3_exported, data_type: double}

  - name: driftgauge_demo__image_validation
    description: The image classifier's validation set.
    config: *only_as_root
    columns:
      - {name: embedding, data_type: array<double>}
      - {name: brightness, data_type: double}
      - {name: width, data_type: bigint}
      - {name: camera, data_type: string}
      - {name: probabilities, data_type: array<double>}
      - {name: grade, data_type: string}

  - name: driftgauge_demo__image_log
    description: A month of the image classifier's traffic, in which a camera is replaced.
    config: *only_as_root
    columns:
      - {name: image_id, data_type: bigint}
      - {name: taken_at, data_type: timestamp}
      - {name: embedding, data_type: array<double>}
      - {name: brightness, data_type: double}
      - {name: width, data_type: bigint}
      - {name: camera, data_type: string}
      - {name: probabilities, data_type: array<double>}
      - {name: decode_failed, data_type: boolean}
