"""The per-window tables that the page draws, and how many rows of each one file has room for."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Part:
    name: str
    # What the page calls it when it says that some was left out.
    title: str
    # A table or subquery with monitor, window_start, slice_key and slice_value.
    source: str
    # Rows that agree on these, and on the slice, are one series over the windows.
    keys: str
    values: str
    row_budget: int


PARTS = (
    Part(
        "windows",
        "Verdicts",
        """(
            select
                w.monitor, w.window_start, 'all' as slice_key, 'all' as slice_value, w.status,
                v.verdict, v.diagnosis, v.drifted_share, v.reason
            from {driftgauge__windows} as w
            left join {driftgauge__verdicts} as v on v.monitor = w.monitor and v.window_start = w.window_start
        )""",
        keys="",
        values="status, verdict, diagnosis, drifted_share, reason",
        row_budget=30_000,
    ),
    Part(
        "signals",
        "Thresholds and breaches",
        """(
            select s.* from {driftgauge__signals} as s
            left join (select distinct monitor, rule, subject from {driftgauge__incidents}) as i
                on i.monitor = s.monitor and i.rule = s.rule and i.subject = s.subject
            where i.rule is not null or (s.is_breach and s.rule <> 'feature_drift')
                or s.rule in ('task_metric', 'latency', 'error_rate', 'embedding_drift')
        )""",
        keys="rule, subject",
        values="value, threshold, is_breach",
        row_budget=100_000,
    ),
    Part(
        "psi",
        "The heat map",
        """(
            select
                d.monitor, d.window_start, d.slice_key, d.slice_value, d.column_name, d.psi,
                case
                    when s.is_breach then 3
                    when d.drift_level = 'high' then 2
                    when d.drift_level = 'moderate' then 1
                    when d.drift_level = 'none' then 0
                end as level
            from {driftgauge__feature_drift} as d
            left join {driftgauge__signals} as s
                on s.rule = 'feature_drift' and s.is_breach and s.monitor = d.monitor
                and s.window_start = d.window_start and s.subject = d.column_name
                and s.slice_key = d.slice_key and s.slice_value = d.slice_value
        )""",
        keys="column_name",
        values="psi, level",
        row_budget=250_000,
    ),
    Part(
        "features",
        "Feature statistics other than PSI",
        "{driftgauge__feature_drift}",
        keys="column_name",
        values="row_count, psi_noise_floor, jsd, ks, wasserstein, mean, stddev, reference_mean,"
        " reference_stddev",
        row_budget=30_000,
    ),
    Part(
        "histograms",
        "Histograms",
        "{driftgauge__histograms}",
        keys="column_name, bin_index, bin_label",
        values="share, reference_share",
        row_budget=320_000,
    ),
    Part(
        "predictions",
        "Predictions",
        "{driftgauge__prediction_drift}",
        keys="output_name",
        values="mean, p10, p50, p90, psi, reference_mean, positive_rate, reference_positive_rate",
        row_budget=20_000,
    ),
    Part(
        "performance",
        "Performance",
        "{driftgauge__performance}",
        keys="metric, class",
        values="value, lower_bound, upper_bound, reference_value, estimated_value, labelled_count,"
        " label_coverage, is_provisional, label_source",
        row_budget=35_000,
    ),
    Part(
        "labels",
        "Label rates",
        "{driftgauge__label_drift}",
        keys="class",
        values="rate, reference_rate, mean_score, is_provisional",
        row_budget=20_000,
    ),
    Part(
        "quality",
        "Data quality",
        "{driftgauge__data_quality}",
        keys="column_name",
        values="null_rate, reference_null_rate, invalid_rate, out_of_range_rate, unseen_rate,"
        " top_unseen_values",
        row_budget=60_000,
    ),
    Part(
        "embeddings",
        "Embeddings",
        "{driftgauge__embedding_drift}",
        keys="column_name",
        values="mmd, mean_cosine_distance, reference_mean_cosine_distance, share_beyond_p99, invalid_rate,"
        " wrong_length_count, commonest_wrong_length",
        row_budget=15_000,
    ),
    Part(
        "service",
        "Service health",
        "{driftgauge__service_health}",
        keys="",
        values="request_count, latency_p50_ms, latency_p99_ms, error_rate, decode_failure_rate",
        row_budget=15_000,
    ),
    Part(
        "flags",
        "Flags and proxies",
        "{driftgauge__flag_rates}",
        keys="column_name",
        values="rate, reference_rate",
        row_budget=20_000,
    ),
)
