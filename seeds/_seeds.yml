seeds:
  - name: driftgauge_default_rules
    description: Each rule's defaults and runbook entry. A monitor overrides them with `rules`.
    config:
      column_types: {rule: string, threshold: double, windows: bigint, severity: string, action: string}
  - name: driftgauge_chi_square
    description: The 99th percentile of the chi-square distribution, for PSI's noise floor.
    config:
      column_types: {degrees_of_freedom: bigint, percentile_99: double}
