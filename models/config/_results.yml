models:
  - name: driftgauge__monitors
    description: "The settings of each monitor that has been built."
    columns:
      - &monitor {name: monitor, description: "The monitor's name."}
      - {name: is_configured, description: "False if the monitor has history but the last build did not name it."}
      - {name: window_grain, description: "`hour`, `day`, `week` or `month`."}
      - {name: timezone, description: "The time zone of its windows."}
      - {name: clock, description: "The grain and time zone together, which name a series of windows."}
      - {name: season, description: "Which windows count as alike, if any."}
      - {name: as_of, description: "The time up to which it was last built, on its own clock."}
      - {name: start_at, description: "Rows before this are not watched."}
      - {name: reference_id, description: "The reference that new windows are compared with."}
      - {name: period_start, description: "Where the reference starts, if it is a period of the log."}
      - {name: period_end, description: "Where that period ends, exclusive."}
      - {name: task, description: "`binary`, `multiclass` or `regression`."}
      - {name: label_column, description: "The label's name."}
      - {name: metric_name, description: "The task metric."}
      - {name: metric_class, description: "The task metric's class, or `all`."}
      - {name: metric_min, description: "The lowest value allowed."}
      - {name: metric_max, description: "The highest value allowed."}
      - {name: mature_after_days, description: "Days until labels are in, if set."}
      - {name: latency_sla_ms, description: "The limit on p99 latency."}
      - {name: retrain_on_drift, description: "Whether lasting drift alone calls for retraining."}
      - {name: settings, description: "All settings, with defaults, as JSON."}

  - name: driftgauge__columns
    description: "What each monitor watches."
    columns:
      - *monitor
      - {name: column_name, description: "The column, as the configuration names it."}
      - {name: column_kind, description: "`numeric`, `categorical` or `vector`."}
      - {name: column_role, description: "What it is to the model, such as `feature`, `output` or `flag`."}
      - {name: column_key, description: "Names its frozen bins. It changes with the column's definition."}
      - {name: lower_bound, description: "The declared minimum."}
      - {name: upper_bound, description: "The declared maximum."}
      - {name: can_alert, description: "False for outputs that only repeat another, such as one class's score."}

  - name: driftgauge__rules
    description: "Each rule as it applies to each monitor."
    columns:
      - *monitor
      - {name: rule, description: "The rule's name."}
      - {name: severity, description: "`page` or `ticket`."}
      - {name: action, description: "What to do next."}
      - {name: threshold, description: "The smallest effect that matters."}
      - {name: windows, description: "Breaches in a row that open an incident, and clean windows that resolve it."}
      - {name: enabled, description: "False if the monitor turned it off."}
