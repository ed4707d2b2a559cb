# Stores and Python models take their columns from here. Changing a store's needs a migration.
models:
  - name: int_driftgauge__holdout_checks
    description: The checks of each gate that are made on its holdout.
    columns:
      - {name: gate, data_type: string}
      - {name: check_name, data_type: string}
      - {name: subject, data_type: string}
      - {name: incumbent_value, data_type: double}
      - {name: candidate_value, data_type: double}
      - {name: passed, data_type: boolean}
      - {name: reason, data_type: string}

  - name: driftgauge_store__incidents
    description: Each incident as it was first reported, with the threshold in force then.
    config: {materialized: driftgauge_store}
    columns:
      - {name: build_id, data_type: bigint}
      - {name: incident_id, data_type: string}
      - {name: monitor, data_type: string}
      - {name: rule, data_type: string}
      - {name: subject, data_type: string}
      - {name: severity, data_type: string}
      - {name: first_window_start, data_type: timestamp}
      - {name: opened_window_start, data_type: timestamp}
      - {name: value, data_type: double}
      - {name: threshold, data_type: double}
      - {name: summary, data_type: string}

  - name: driftgauge_store__notifications
    description: What `driftgauge notify` has sent or still has to send. Builds only create it.
    config: {materialized: driftgauge_store}
    columns:
      - {name: incident_id, data_type: string}
      - {name: monitor, data_type: string}
      - {name: rule, data_type: string}
      - {name: subject, data_type: string}
      - {name: event, data_type: string}
      - {name: channel, data_type: string}
      - {name: status, data_type: string}
      - {name: first_window_start, data_type: timestamp}
      - {name: last_breach_window_start, data_type: timestamp}
      - {name: threshold, data_type: double}
      - {name: sent_at, data_type: timestamp}

  - name: int_driftgauge__published
    description: The Parquet copies that this build wrote.
    config:
      enabled: "{{ var('driftgauge_publish_dir', none) is not none }}"
      meta:
        publish_dir: "{{ var('driftgauge_publish_dir', '') | as_text }}"
    columns:
      - {name: path, data_type: string}
