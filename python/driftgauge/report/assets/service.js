// Volume, latency, failures, and the flags that serving sets.

function drawService(view) {
  const series = view.one("service");
  const along = (column) => view.along(series, column);
  const signals = (rule) => view.one("signals", { rule });
  const limit = (rule, name) => thresholdLine(view.along(signals(rule), "threshold"), name);

  // Here a small window is the news, but an open one is only partly counted.
  const rows = view
    .alongAll(series, "request_count")
    .map((count, place) => (view.statuses[place] === "open" ? null : count));
  trend(view, byId("volume"), [line("Rows", rows), breachMarks(view, signals("volume"), rows)]);

  const slowest = along("latency_p99_ms");
  const latency = [
    line("p99", slowest),
    line("Median", along("latency_p50_ms"), GREEN, "dashdot"),
    limit("latency", "SLA"),
    breachMarks(view, signals("latency"), slowest),
  ];
  trend(view, byId("latency"), latency);

  const errors = along("error_rate");
  const failures = [
    line("Errors", errors),
    line("Could not decode", along("decode_failure_rate"), ORANGE, "dashdot"),
    limit("error_rate", "Error threshold"),
    breachMarks(view, signals("error_rate"), errors),
  ];
  trend(view, byId("failures"), failures, { isShare: true });

  drawFlags(view);
  return hasValues(rows) || !byId("flags").hidden;
}

function drawFlags(view) {
  const name = pick("flag", view.names("flags", "column_name"));
  byId("flags").hidden = name === undefined;
  const series = view.one("flags", { column_name: name });
  const rates = view.along(series, "rate");
  const breaches = breachMarks(view, view.one("signals", { rule: "flag_rate", subject: name }), rates);
  const traces = [
    line("Share of rows", rates),
    referenceLine(view.along(series, "reference_rate")),
    breaches,
  ];
  trend(view, byId("flag-trend"), traces, { isShare: true, height: 226 });
}
