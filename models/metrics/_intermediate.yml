models:
  - name: int_driftgauge__maturity
    description: Days until a window's labels are in, for monitors that have seen delays. NULL while that cannot be told.
    columns:
      - {name: monitor, data_type: string}
      - {name: learnt_days, data_type: double}
