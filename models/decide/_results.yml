models:
  - name: driftgauge__status
    description: "Each monitor as it stands now."
    columns:
      - &monitor {name: monitor, description: "The monitor's name."}
      - &verdict {name: verdict, description: "`fix_pipeline`, `not_enough_data`, `roll_back`, `retrain`, `fix_serving`, `watch` or `healthy`."}
      - &diagnosis {name: diagnosis, description: "`pipeline_bug`, `bad_release`, `concept_drift`, `label_drift`, `data_drift`, `prediction_drift`, `serving_fault` or `none`."}
      - &action {name: action, description: "What to do next."}
      - {name: is_configured, description: "False if the monitor has history but the last build did not name it."}
      - {name: latest_window_start, description: "Its newest window."}
      - {name: open_pages, description: "Open incidents that should wake someone."}
      - {name: open_tickets, description: "Other open incidents."}
      - {name: summary, description: "The reason for the verdict, then the notes."}
      - {name: verdict_window_start, description: "The newest window that could be judged, which the verdict is about."}
      - {name: notes, description: "Errors and notes from the last build."}
      - {name: error_count, description: "Things that the last build could not measure."}

  - name: driftgauge__verdicts
    description: "One verdict for each monitor and window."
    columns:
      - *monitor
      - &window_start {name: window_start, description: "When the window starts, on the monitor's clock."}
      - *verdict
      - *diagnosis
      - {name: drift_trigger, description: "Whether two or more features, or the score, breach in this window."}
      - {name: drifted_share, description: "Share of the features that breach."}
      - {name: reason, description: "One sentence, with the numbers."}
      - {name: rule, description: "The rule whose incident gave the verdict, if one did."}

  - name: driftgauge__incidents
    description: "One row for each problem, however often it has come back."
    columns:
      - *monitor
      - &rule {name: rule, description: "The rule's name."}
      - &subject {name: subject, description: "The column or metric concerned, else `all`."}
      - {name: severity, description: "`page` or `ticket`."}
      - *action
      - {name: incident_id, description: "A hash of the monitor, rule, subject and first window."}
      - {name: slice_key, description: "The key of the slice that it is confined to, else `all`."}
      - {name: slice_value, description: "That slice's value, else `all`."}
      - {name: first_window_start, description: "The first window that breached."}
      - {name: opened_window_start, description: "The window in which it opened."}
      - {name: last_breach_window_start, description: "The latest window that breached."}
      - {name: resolved_window_start, description: "The window in which it resolved. NULL while it is open."}
      - {name: times_opened, description: "1, or more if it has come back."}
      - {name: value, description: "The signal's value on opening."}
      - {name: threshold, description: "The threshold that it passed."}
      - {name: summary, description: "What happened, where and since when."}

  - name: driftgauge__signals
    description: "Every test of every rule. A slice has a row only where its effect is large."
    columns:
      - *monitor
      - *window_start
      - {name: slice_key, description: "`all`, a segment's column, or `model_version`."}
      - {name: slice_value, description: "`all`, or the slice's value. A NULL value is `(null)`."}
      - *rule
      - *subject
      - {name: value, description: "What was measured."}
      - {name: threshold, description: "The value past which the effect matters."}
      - {name: is_large, description: "Whether it is past the threshold."}
      - {name: is_breach, description: "Whether it is also beyond noise."}
      - {name: finding, description: "A breach, in words."}
      - {name: cause_rule, description: "If the breach is a symptom, the rule of its cause."}
      - {name: cause_subject, description: "The subject of that cause."}

  - name: driftgauge__promotion_gate
    description: "Each check of each gate."
    columns:
      - {name: gate, description: "The gate's name."}
      - {name: check_name, description: "`primary_metric`, `protected_slice`, `parity`, `fresh_holdout`, `canary` or `overall`."}
      - {name: subject, description: "The metric, slice, class or version checked, else `all`."}
      - {name: incumbent_value, description: "The incumbent's metric."}
      - {name: candidate_value, description: "The candidate's metric, or the gap, stale rows or requests that the check counts."}
      - {name: passed, description: "Whether it passed."}
      - {name: reason, description: "Why, with the numbers."}

  - name: driftgauge__problems
    description: "What the last build could not do, and notes for the reader."
    columns:
      - {name: monitor, description: "The monitor's or gate's name."}
      - {name: severity, description: "`error`, which fails the build, or `note`."}
      - {name: message, description: "The cause."}
