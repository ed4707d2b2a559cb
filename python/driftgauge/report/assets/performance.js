// Realised and estimated performance, results by class, and the labels behind them.

const CLASS_METRICS = ["precision", "recall", "f1"];

function drawPerformance(view) {
  const { monitor } = view;
  const title = (metric, name) => {
    if (name && name !== "all") return `${metricName(metric)}, class ${name}`;
    return metricName(metric) + (CLASS_METRICS.includes(metric) ? ", macro average" : "");
  };
  const options = new Map(
    monitor.series.performance.map((series) => [title(series.metric, series.class), series]),
  );
  const deployed = monitor.metric && title(monitor.metric, monitor.metric_class);
  const label = (option) => (option === deployed ? `${option} (task metric)` : option);
  const chosen = pick("metric", [...options.keys()], { label, preferred: deployed });
  if (chosen === undefined) return false;

  const series = view.one("performance", {
    metric: options.get(chosen).metric,
    class: options.get(chosen).class,
  });
  drawMetric(view, series, chosen === deployed ? view.one("signals", { rule: "task_metric" }) : undefined);
  const labelled = windowToDescribe(view, series);
  describeMetric(view, series, labelled);
  drawClassResults(view, labelled);
  drawLabels(view, series);
  return true;
}

// Labels lag, and early ones are biased. So until the reader chooses a window, this is the last settled one.
function windowToDescribe(view, series) {
  const [counts, isProvisional] = ["labelled_count", "is_provisional"].map((column) =>
    view.alongAll(series, column),
  );
  const isLabelled = (count, place) => count && place <= view.window;
  const settled = counts.findLastIndex((count, place) => isLabelled(count, place) && !isProvisional[place]);
  return state.window || settled < 0 ? counts.findLastIndex(isLabelled) : settled;
}

function drawMetric(view, series, signals) {
  const along = (column) => view.along(series, column);
  const values = along("value");
  byId("about-estimate").hidden = !hasValues(along("estimated_value"));
  trend(
    view,
    byId("metric-trend"),
    [
      band(view, "95% interval", along("lower_bound"), along("upper_bound")),
      ...settledAndProvisional("Realised", values, along("is_provisional")),
      line("Estimated", along("estimated_value"), ORANGE, "dashdot"),
      referenceLine(along("reference_value")),
      thresholdLine(view.along(signals, "threshold")),
      breachMarks(view, signals, values),
    ],
    { fromZero: false, height: isNarrow() ? 340 : 300, empty: "No labels or estimate yet." },
  );
}

function settledAndProvisional(name, values, isProvisional) {
  const only = (wanted) => values.map((value, place) => (isProvisional[place] === wanted ? value : null));
  const hollow = {
    mode: "lines+markers",
    marker: { size: 7, color: "#fff", line: { color: BLUE, width: 1.5 } },
  };
  return [line(name, only(false)), { ...line("Provisional", only(true), BLUE, "dot"), ...hollow }];
}

function describeMetric(view, series, labelled) {
  const row = view.at(series, labelled < 0 ? view.window : labelled) ?? {};
  const interval = row.lower_bound != null && `${number(row.lower_bound)} to ${number(row.upper_bound)}`;
  const source = row.label_source === "review" ? "Reviewed rows" : "Labelled rows";
  fillFacts("metric-facts", [
    [
      labelled < 0 || labelled === view.window
        ? "Window"
        : `Last ${row.is_provisional ? "labelled" : "settled"} window`,
      view.windowName(row.window),
      row.is_provisional && "provisional",
    ],
    ["Realised", number(row.value), interval],
    ["Estimated", number(row.estimated_value)],
    ["Reference", number(row.reference_value)],
    [source, number(row.labelled_count), row.label_coverage != null && percent(row.label_coverage)],
  ]);
}

function drawClassResults(view, window) {
  const classes = window < 0 ? [] : view.names("performance", "class").filter((name) => name !== "all");
  const beside = (value, reference, format) => [
    format(value),
    reference != null && quiet(` (${format(reference)})`),
  ];
  const rows = classes.map((name) => {
    const labels = view.at(view.one("labels", { class: name }), window);
    const metrics = CLASS_METRICS.map((metric) =>
      view.at(view.one("performance", { metric, class: name }), window),
    );
    const fixed = (value) => value?.toFixed(3) ?? NO_VALUE;
    return [
      className(view, name),
      ...metrics.map((row) => beside(row?.value, row?.reference_value, fixed)),
      beside(labels?.rate, labels?.reference_rate, percent),
    ];
  });
  const columns = [
    ["Class"],
    ...[...CLASS_METRICS.map(metricName), "Share of labels"].map((name) => [name, "number"]),
  ];
  fill(
    byId("class-results"),
    rows.length && [
      element("h3", {}, `By class, ${view.windowName(window)} `, quiet("(reference)")),
      table(columns, rows),
    ],
  );
}

function className(view, name) {
  return view.monitor.task === "binary" ? (name === "1" ? "Positive (1)" : "Negative (0)") : name;
}

function drawLabels(view, metricSeries) {
  const classes = view.names("labels", "class").filter((name) => name !== "all");
  const name = pick("label", classes, { label: (option) => className(view, option), preferred: "1" });
  const series = view.one("labels", { class: name ?? "all" });
  const along = (column) => view.along(series, column);
  const isShare = view.monitor.task !== "regression";
  const rates = [
    ...settledAndProvisional("Labels", along("rate"), along("is_provisional")),
    line(isShare ? "Mean score" : "Mean prediction", along("mean_score"), ORANGE, "dashdot"),
    referenceLine(along("reference_rate")),
  ];
  fill(
    byId("label-rate").querySelector("figcaption"),
    isShare ? "Share of labels in the class" : "Mean label",
  );
  trend(view, byId("label-rate"), rates, { isShare });
  trend(view, byId("label-coverage"), [line("Labelled", view.along(metricSeries, "label_coverage"))], {
    isShare: true,
  });
}
