models:
  - name: driftgauge__plan
    description: "What the last build did to each window, and why."
    columns:
      - {name: monitor, description: "The monitor's name."}
      - {name: window_start, description: "When the window starts, on the monitor's clock."}
      - {name: reference_id, description: "The frozen reference."}
      - {name: action, description: "`measure`, `backfill`, `relabel`, `seal`, `restate` or `keep`."}
      - {name: reason, description: "Why, in words."}
      - {name: part_count, description: "Pieces of work done on the window."}
      - {name: row_count, description: "Its rows in the log now."}
      - {name: stored_row_count, description: "Its rows when it was last measured."}
