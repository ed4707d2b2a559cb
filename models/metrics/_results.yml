models:
  - name: driftgauge__windows
    description: "One row for each monitor and window."
    columns:
      - &monitor {name: monitor, description: "The monitor's name."}
      - &window_start {name: window_start, description: "When the window starts, on the monitor's clock."}
      - &reference_id {name: reference_id, description: "The frozen reference."}
      - {name: window_end, description: "When it ends, exclusive."}
      - {name: duration_seconds, description: "Its length, allowing for clock changes."}
      - {name: row_count, description: "All of its rows, when it was measured."}
      - {name: status, description: "`open`, `complete`, `too_few_rows`, `empty`, or `sealed` once the log has lost some of its rows."}
      - {name: is_closed, description: "Whether it has ended."}
      - {name: can_be_judged, description: "Whether it has ended and has at least 100 rows."}
      - {name: first_at, description: "The time of its first row."}
      - {name: measured_until, description: "Its end or, while it is open, the time of the build."}
      - {name: computed_at, description: "When it was last measured in full, in UTC."}

  - name: driftgauge__reference_bins
    description: "The frozen bins of each reference."
    columns:
      - *monitor
      - *reference_id
      - &column_name {name: column_name, description: "The column, as the configuration names it."}
      - &bin_index {name: bin_index, description: "The bin's position, from 0."}
      - &bin_label {name: bin_label, description: "The bin's range or category."}
      - {name: bin_kind, description: "`range`, `category`, `other` or `unseen`."}
      - {name: lower_bound, description: "Its lower edge, or NULL if it has none."}
      - {name: upper_bound, description: "Its upper edge, or NULL. Equal to the lower for a value with a bin to itself."}
      - {name: row_count, description: "Reference rows in the bin."}
      - {name: share, description: "Their share of the usable values."}

  - name: driftgauge__histograms
    description: "Each bin of each feature and output, by window and slice."
    columns:
      - *monitor
      - *window_start
      - &slice_key {name: slice_key, description: "`all`, a segment's column, or `model_version`."}
      - &slice_value {name: slice_value, description: "`all`, or the slice's value. A NULL value is `(null)`."}
      - *column_name
      - *bin_index
      - *bin_label
      - {name: row_count, description: "Rows in the bin."}
      - {name: share, description: "Their share of the usable values."}
      - {name: reference_share, description: "The same in the reference."}
      - {name: psi_term, description: "The bin's part of the PSI."}

  - name: driftgauge__feature_drift
    description: "How far each feature is from the reference, by window and slice."
    columns:
      - *monitor
      - *window_start
      - *slice_key
      - *slice_value
      - *column_name
      - {name: column_kind, description: "`numeric`, `categorical` or `vector`."}
      - &psi {name: psi, description: "Population stability index against the reference."}
      - &drift_level {name: drift_level, description: "`none` up to a PSI of 0.1, `moderate` up to the rule's threshold, then `high`."}
      - &psi_noise_floor {name: psi_noise_floor, description: "The PSI that sampling alone stays under 99% of the time."}
      - &jsd {name: jsd, description: "Jensen-Shannon divergence over the bins, in base 2, from 0 to 1."}
      - &ks {name: ks, description: "Exact Kolmogorov-Smirnov distance. Numeric columns in slice `all` only."}
      - &ks_p_value {name: ks_p_value, description: "Its asymptotic p-value. It never alerts."}
      - &wasserstein {name: wasserstein, description: "Exact Wasserstein distance, in the column's unit. Numeric columns in slice `all` only."}
      - &mean {name: mean, description: "Mean of the usable values."}
      - &stddev {name: stddev, description: "Sample standard deviation of the usable values."}
      - &reference_mean {name: reference_mean, description: "The reference's mean."}
      - {name: row_count, description: "Usable values."}
      - {name: chi_square, description: "Chi-square statistic of homogeneity over the bins."}
      - {name: chi_square_p_value, description: "Its p-value. It never alerts."}
      - {name: reference_stddev, description: "The reference's sample standard deviation."}

  - name: driftgauge__data_quality
    description: "Missing and unexpected values of each feature and output, as shares of all rows."
    columns:
      - *monitor
      - *window_start
      - *slice_key
      - *slice_value
      - *column_name
      - {name: row_count, description: "All rows."}
      - {name: null_rate, description: "Share that is NULL."}
      - {name: reference_null_rate, description: "The same in the reference."}
      - {name: invalid_rate, description: "Share that is NaN, infinite or cannot be read as a number."}
      - {name: out_of_range_rate, description: "Share outside `bounds`, or else outside the reference's range."}
      - {name: unseen_rate, description: "Share with a category that the reference lacks."}
      - {name: reference_unseen_rate, description: "The rate at which the reference itself meets new categories."}
      - {name: top_unseen_values, description: "Up to five of them, quoted, with their counts."}

  - name: driftgauge__schema_checks
    description: "Each Great Expectations check, as last run."
    columns:
      - *monitor
      - *column_name
      - {name: suite, description: "`schema` and `bounds` are derived; `user` is `expectation_suite`."}
      - {name: expectation, description: "The expectation's type."}
      - {name: success, description: "Whether it held."}
      - {name: observed, description: "What was found."}

  - name: driftgauge__prediction_drift
    description: "How far each output is from the reference, by window and slice."
    columns:
      - *monitor
      - *window_start
      - *slice_key
      - *slice_value
      - *mean
      - *stddev
      - *reference_mean
      - *psi
      - *drift_level
      - *psi_noise_floor
      - *jsd
      - *ks
      - *ks_p_value
      - *wasserstein
      - {name: output_name, description: "The column's name, `column[class]`, `predicted_class` or `confidence`."}
      - {name: row_count, description: "Usable values."}
      - {name: p10, description: "10th percentile."}
      - {name: p50, description: "Median."}
      - {name: p90, description: "90th percentile."}
      - {name: positive_rate, description: "Share predicted positive, for a binary task."}
      - {name: reference_positive_rate, description: "The same in the reference."}

  - name: driftgauge__embedding_drift
    description: "How far each embedding is from the reference. Joint drift has the column name `joint`."
    columns:
      - *monitor
      - *window_start
      - *slice_key
      - *slice_value
      - *column_name
      - {name: row_count, description: "All rows."}
      - {name: mmd, description: "Unbiased estimate of MMD squared."}
      - {name: mmd_p_value, description: "Its p-value, from 200 permutations."}
      - {name: sigma, description: "The kernel's frozen width."}
      - {name: mean_cosine_distance, description: "Mean cosine distance to the reference's centroid."}
      - {name: reference_mean_cosine_distance, description: "The same for the reference's own vectors."}
      - {name: share_beyond_p99, description: "Share farther from the centroid than 99% of the reference."}
      - {name: invalid_rate, description: "Share that is NULL, zero, not finite or of the wrong length."}
      - {name: reference_dimensions, description: "The length of the reference's vectors."}
      - {name: wrong_length_count, description: "Vectors of another length."}
      - {name: commonest_wrong_length, description: "The most frequent such length."}

  - name: driftgauge__service_health
    description: "Traffic, latency and failures, by window and slice."
    columns:
      - *monitor
      - *window_start
      - *slice_key
      - *slice_value
      - {name: request_count, description: "Rows logged."}
      - {name: requests_per_second, description: "The same, over the time that the window has run."}
      - {name: latency_p50_ms, description: "Median latency."}
      - {name: latency_p99_ms, description: "99th percentile of latency."}
      - {name: error_rate, description: "Share of requests that failed."}
      - {name: decode_failure_rate, description: "Share whose input could not be decoded."}

  - name: driftgauge__flag_rates
    description: "How often each flag and proxy is set, by window and slice."
    columns:
      - *monitor
      - *window_start
      - *slice_key
      - *slice_value
      - *column_name
      - {name: column_role, description: "`flag` or `proxy`."}
      - {name: row_count, description: "All rows."}
      - {name: rate, description: "Share of them in which it is set."}
      - {name: reference_rate, description: "The same in the reference, if it has the column."}

  - name: driftgauge__performance
    description: "Each metric, by window and slice, measured on labels and estimated without them."
    columns:
      - *monitor
      - *window_start
      - *slice_key
      - *slice_value
      - &labelled_count {name: labelled_count, description: "Rows that have both a label and a prediction."}
      - &is_provisional {name: is_provisional, description: "True while labels may still be coming. Such a value never alerts."}
      - {name: metric, description: "`accuracy`, `auc`, `precision`, `recall`, `f1`, `log_loss`, `brier`, `mae`, `rmse`, `bias` or `r2`."}
      - {name: class, description: "The class, or `all` for the whole or the macro average."}
      - {name: value, description: "The metric on the labelled rows."}
      - {name: lower_bound, description: "Lower end of its 95% interval."}
      - {name: upper_bound, description: "Upper end of its 95% interval."}
      - {name: reference_value, description: "The metric on the reference."}
      - {name: estimated_value, description: "The metric expected from calibrated scores, with no labels."}
      - {name: label_coverage, description: "Labelled rows as a share of all."}
      - {name: label_source, description: "`labels`, or `review` for weighted answers to the review queue."}

  - name: driftgauge__label_drift
    description: "Each class's share of the labels, by window and slice. For regression, the mean label."
    columns:
      - *monitor
      - *window_start
      - *slice_key
      - *slice_value
      - *labelled_count
      - *is_provisional
      - {name: class, description: "The class, or `all` for regression."}
      - {name: rate, description: "Its share of the labels."}
      - {name: lower_bound, description: "Lower end of its 95% interval."}
      - {name: upper_bound, description: "Upper end of its 95% interval."}
      - {name: reference_rate, description: "The same in the reference."}
      - {name: mean_score, description: "The model's mean score for it, over all rows."}

  - name: driftgauge__review_queue
    description: "The predictions of each closed window that people should label."
    columns:
      - *monitor
      - *window_start
      - {name: request_id, description: "The prediction's id, as text."}
      - {name: stratum, description: "Its band of confidence."}
      - {name: weight, description: "How many predictions it stands for."}
      - {name: is_answered, description: "Whether `review.labels` has an answer."}

  - name: driftgauge__label_counts
    description: "What became of the rows of each relation of labels."
    columns:
      - *monitor
      - {name: label_source, description: "`labels` or `review`."}
      - {name: row_count, description: "Rows taken in."}
      - {name: null_count, description: "Those with no label or no id."}
      - {name: duplicate_count, description: "Those that repeat an id."}
      - {name: unmatched_count, description: "Ids that no prediction has."}
