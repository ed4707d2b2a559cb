# Stores and Python models take their columns from here. Changing a store's needs a migration.
models:
  - name: driftgauge_store__reference_values
    description: A reference's numeric columns, sorted, in chunks.
    columns:
      - {name: part_id, data_type: bigint}
      - {name: monitor, data_type: string}
      - {name: reference_id, data_type: string}
      - {name: column_key, data_type: string}
      - {name: season, data_type: string}
      - {name: value_count, data_type: bigint}
      - {name: first_rank, data_type: bigint}
      - {name: sorted_values, data_type: array<double>}

  - name: driftgauge_store__reference_categories
    description: Every value of a reference's categorical columns.
    config: {materialized: driftgauge_store}
    columns:
      - {name: part_id, data_type: bigint}
      - {name: reference_id, data_type: string}
      - {name: column_key, data_type: string}
      - {name: value, data_type: string}
      - {name: bin_index, data_type: bigint}
      - {name: is_novel, data_type: boolean}

  - name: driftgauge_store__reference_bins
    description: A reference's bins.
    config: {materialized: driftgauge_store}
    columns:
      - {name: part_id, data_type: bigint}
      - {name: monitor, data_type: string}
      - {name: reference_id, data_type: string}
      - {name: column_name, data_type: string}
      - {name: column_key, data_type: string}
      - {name: bin_index, data_type: bigint}
      - {name: bin_kind, data_type: string}
      - {name: bin_label, data_type: string}
      - {name: lower_bound, data_type: double}
      - {name: upper_bound, data_type: double}
      - {name: includes_upper, data_type: boolean}
      - {name: minimum, data_type: double}
      - {name: maximum, data_type: double}

  - name: driftgauge_store__reference_counts
    description: A reference's counts and moments, for each of its own windows and slices.
    config: {materialized: driftgauge_store}
    columns:
      - {name: part_id, data_type: bigint}
      - {name: monitor, data_type: string}
      - {name: source, data_type: string}
      - {name: reference_id, data_type: string}
      - {name: window_start, data_type: timestamp}
      - {name: slice_key, data_type: string}
      - {name: slice_value, data_type: string}
      - {name: column_name, data_type: string}
      - {name: column_role, data_type: string}
      - {name: column_kind, data_type: string}
      - {name: column_key, data_type: string}
      - {name: row_count, data_type: bigint}
      - {name: null_count, data_type: bigint}
      - {name: value_count, data_type: bigint}
      - {name: unseen_count, data_type: bigint}
      - {name: mean, data_type: double}
      - {name: stddev, data_type: double}
      - {name: bin_counts, data_type: array<bigint>}

  - name: driftgauge_store__reference_vectors
    description: A sample of a reference's vectors, with their kernel width, centroid and p99.
    columns:
      - {name: part_id, data_type: bigint}
      - {name: reference_id, data_type: string}
      - {name: column_key, data_type: string}
      - {name: slice_key, data_type: string}
      - {name: slice_value, data_type: string}
      - {name: row_count, data_type: bigint}
      - {name: value_count, data_type: bigint}
      - {name: dimensions, data_type: bigint}
      - {name: centres, data_type: array<double>}
      - {name: scales, data_type: array<double>}
      - {name: sigma, data_type: double}
      - {name: summary, data_type: binary}

  - name: driftgauge_store__calibrators
    description: The calibrator fitted on a reference, as JSON.
    columns:
      - {name: part_id, data_type: bigint}
      - {name: reference_id, data_type: string}
      - {name: calibrator, data_type: string}
