# Stores and Python models take their columns from here. Changing a store's needs a migration.
models:
  - name: int_driftgauge__distances
    description: Exact KS and Wasserstein distances, and marks of broken values, for all traffic.
    columns:
      - {name: scan_id, data_type: bigint}
      - {name: window_start, data_type: timestamp}
      - {name: column_key, data_type: string}
      - {name: ks, data_type: double}
      - {name: ks_p_value, data_type: double}
      - {name: wasserstein, data_type: double}
      - {name: repeated_value, data_type: double}
      - {name: repeated_share, data_type: double}
      - {name: reference_repeated_share, data_type: double}
      - {name: is_sentinel, data_type: boolean}
      - {name: scale_factor, data_type: double}
      - {name: scaled_share, data_type: double}

  - name: int_driftgauge__divergences
    description: JSD and the chi-square test for each pair of histograms.
    columns:
      - {name: row_id, data_type: bigint}
      - {name: jsd, data_type: double}
      - {name: chi_square, data_type: double}
      - {name: chi_square_p_value, data_type: double}

  - name: driftgauge_store__measurements
    description: Each column's measurements in each window and slice.
    config: {materialized: driftgauge_store}
    columns:
      - {name: part_id, data_type: bigint}
      - {name: monitor, data_type: string}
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
      - {name: out_of_range_count, data_type: bigint}
      - {name: unseen_count, data_type: bigint}
      - {name: top_unseen_values, data_type: string}
      - {name: top_unseen_value, data_type: string}
      - {name: top_unseen_count, data_type: bigint}
      - {name: mean, data_type: double}
      - {name: stddev, data_type: double}
      - {name: p10, data_type: double}
      - {name: p50, data_type: double}
      - {name: p90, data_type: double}
      - {name: p99, data_type: double}
      - {name: tail_quantiles, data_type: array<double>}
      - {name: has_own_baseline, data_type: boolean}
      - {name: reference_row_count, data_type: bigint}
      - {name: reference_null_count, data_type: bigint}
      - {name: reference_value_count, data_type: bigint}
      - {name: reference_unseen_count, data_type: bigint}
      - {name: reference_mean, data_type: double}
      - {name: reference_stddev, data_type: double}
      - {name: psi, data_type: double}
      - {name: psi_noise_floor, data_type: double}
      - {name: pooled_psi, data_type: double}
      - {name: bin_count, data_type: bigint}
      - {name: gained_bin, data_type: string}
      - {name: gained_share, data_type: double}
      - {name: gained_reference_share, data_type: double}
      - {name: lost_bin, data_type: string}
      - {name: lost_share, data_type: double}
      - {name: lost_reference_share, data_type: double}
      - {name: jsd, data_type: double}
      - {name: chi_square, data_type: double}
      - {name: chi_square_p_value, data_type: double}
      - {name: ks, data_type: double}
      - {name: ks_p_value, data_type: double}
      - {name: wasserstein, data_type: double}
      - {name: repeated_value, data_type: double}
      - {name: repeated_share, data_type: double}
      - {name: reference_repeated_share, data_type: double}
      - {name: is_sentinel, data_type: boolean}
      - {name: scale_factor, data_type: double}
      - {name: scaled_share, data_type: double}

  - name: driftgauge_store__histograms
    description: Each column's bins in each window and slice.
    config: {materialized: driftgauge_store}
    columns:
      - {name: part_id, data_type: bigint}
      - {name: slice_value, data_type: string}
      - {name: bin_index, data_type: bigint}
      - {name: bin_label, data_type: string}
      - {name: row_count, data_type: bigint}
      - {name: share, data_type: double}
      - {name: reference_share, data_type: double}
      - {name: psi_term, data_type: double}

  - name: driftgauge_store__vector_drift
    description: MMD and cosine distances, for the log's windows and some of the reference's.
    columns:
      - {name: part_id, data_type: bigint}
      - {name: monitor, data_type: string}
      - {name: source, data_type: string}
      - {name: reference_id, data_type: string}
      - {name: window_start, data_type: timestamp}
      - {name: slice_key, data_type: string}
      - {name: slice_value, data_type: string}
      - {name: column_name, data_type: string}
      - {name: is_joint, data_type: boolean}
      - {name: has_own_baseline, data_type: boolean}
      - {name: row_count, data_type: bigint}
      - {name: value_count, data_type: bigint}
      - {name: reference_row_count, data_type: bigint}
      - {name: reference_value_count, data_type: bigint}
      - {name: dimensions, data_type: bigint}
      - {name: sigma, data_type: double}
      - {name: wrong_length_count, data_type: bigint}
      - {name: commonest_wrong_length, data_type: bigint}
      - {name: mmd, data_type: double}
      - {name: mmd_p_value, data_type: double}
      - {name: mmd_noise, data_type: double}
      - {name: mean_cosine_distance, data_type: double}
      - {name: reference_mean_cosine_distance, data_type: double}
      - {name: share_beyond_p99, data_type: double}

  - name: driftgauge_store__ledger
    description: Each prediction of a monitor that has an id or a label.
    config: {materialized: driftgauge_store}
    columns:
      - {name: part_id, data_type: bigint}
      - {name: window_start, data_type: timestamp}
      - {name: request_id, data_type: string}
      - {name: served_at, data_type: timestamp}
      - {name: slice_values, data_type: array<string>}
      - {name: score, data_type: double}
      - {name: scores, data_type: array<double>}
      - {name: prediction, data_type: string}
      - {name: label, data_type: string}

  - name: driftgauge_store__duplicates
    description: Repeated ids in each window.
    config: {materialized: driftgauge_store}
    columns:
      - {name: part_id, data_type: bigint}
      - {name: monitor, data_type: string}
      - {name: window_start, data_type: timestamp}
      - {name: row_count, data_type: bigint}
      - {name: duplicate_count, data_type: bigint}

  - name: driftgauge_store__review_samples
    description: The predictions drawn for review.
    columns:
      - {name: part_id, data_type: bigint}
      - {name: monitor, data_type: string}
      - {name: window_start, data_type: timestamp}
      - {name: request_id, data_type: string}
      - {name: stratum, data_type: string}
      - {name: weight, data_type: double}

  - name: driftgauge_store__performance
    description: Metrics from labels. Rows with no label_source count a window's label_values and label_delay.
    columns:
      - {name: part_id, data_type: bigint}
      - {name: monitor, data_type: string}
      - {name: source, data_type: string}
      - {name: reference_id, data_type: string}
      - {name: window_start, data_type: timestamp}
      - {name: slice_key, data_type: string}
      - {name: slice_value, data_type: string}
      - {name: label_source, data_type: string}
      - {name: metric, data_type: string}
      - {name: class, data_type: string}
      - {name: value, data_type: double}
      - {name: lower_bound, data_type: double}
      - {name: upper_bound, data_type: double}
      - {name: standard_error, data_type: double}
      - {name: row_count, data_type: bigint}
      - {name: labelled_count, data_type: bigint}

  - name: driftgauge_store__estimates
    description: Metrics expected from calibrated scores.
    columns:
      - {name: part_id, data_type: bigint}
      - {name: monitor, data_type: string}
      - {name: window_start, data_type: timestamp}
      - {name: slice_key, data_type: string}
      - {name: slice_value, data_type: string}
      - {name: metric, data_type: string}
      - {name: class, data_type: string}
      - {name: value, data_type: double}

  - name: driftgauge_store__schema_checks
    description: The guard's results, by the newest window at the time.
    columns:
      - {name: build_id, data_type: bigint}
      - {name: monitor, data_type: string}
      - {name: window_start, data_type: timestamp}
      - {name: signature, data_type: string}
      - {name: suite, data_type: string}
      - {name: column_name, data_type: string}
      - {name: expectation, data_type: string}
      - {name: success, data_type: boolean}
      - {name: observed, data_type: string}

  - name: driftgauge_store__parts
    description: The commit log. A part is one piece of work on one window or reference, and owns rows in the other stores.
    config: {materialized: driftgauge_store}
    columns:
      - {name: part_id, data_type: bigint}
      - {name: build_id, data_type: bigint}
      - {name: monitor, data_type: string}
      - {name: source, data_type: string}
      - {name: series, data_type: string}
      - {name: reference_id, data_type: string}
      - {name: window_start, data_type: timestamp}
      - {name: kind, data_type: string}
      - {name: part_name, data_type: string}
      - {name: column_name, data_type: string}
      - {name: column_role, data_type: string}
      - {name: column_key, data_type: string}
      - {name: slice_key, data_type: string}
      - {name: definition, data_type: string}
      - {name: row_count, data_type: bigint}
      - {name: null_count, data_type: bigint}
      - {name: checksum, data_type: bigint}
      - {name: detail, data_type: string}
      - {name: first_at, data_type: timestamp}
      - {name: as_of, data_type: timestamp}
      - {name: is_open, data_type: boolean}
      - {name: is_sealed, data_type: boolean}
      - {name: computed_at, data_type: timestamp}
