# Stores and Python models take their columns from here. Changing a store's needs a migration.
models:
  - name: int_driftgauge__inputs
    description: A row for each relation that the configuration names, and one for each of its problems.
    columns:
      - {name: owner, data_type: string}
      - {name: source, data_type: string}
      - {name: relation_sql, data_type: string}
      - {name: columns, data_type: string}
      - {name: schema, data_type: string}
      - {name: column_name, data_type: string}
      - {name: problem, data_type: string}

  - name: driftgauge_store__labels
    description: Every label and correction taken from a relation of labels.
    config: {materialized: driftgauge_store}
    columns:
      - {name: build_id, data_type: bigint}
      - {name: monitor, data_type: string}
      - {name: label_source, data_type: string}
      - {name: label_column, data_type: string}
      - {name: request_id, data_type: string}
      - {name: label, data_type: string}
      - {name: known_at, data_type: timestamp}
      - {name: is_correction, data_type: boolean}
