# Stores and Python models take their columns from here. Changing a store's needs a migration.
models:
  - name: driftgauge_store__builds
    description: Each build that started, and the format that it wrote.
    config: {materialized: driftgauge_store}
    columns:
      - {name: build_id, data_type: bigint}
      - {name: started_at, data_type: timestamp}
      - {name: format_version, data_type: bigint}
      - {name: package_version, data_type: string}

  - name: driftgauge_store__settings
    description: Each monitor's settings, as JSON, as last built.
    config: {materialized: driftgauge_store}
    columns:
      - {name: build_id, data_type: bigint}
      - {name: monitor, data_type: string}
      - {name: settings, data_type: string}
