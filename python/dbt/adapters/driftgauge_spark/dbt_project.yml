name: dbt_driftgauge_spark
version: "1.0"
config-version: 2
macro-paths: [macros]
