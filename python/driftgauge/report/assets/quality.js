// Missing, invalid, out-of-range and unseen values, and the schema checks.

const QUALITY_RATES = [
  ["null_rate", "Null", BLUE, "solid"],
  ["invalid_rate", "Invalid", PINK, "dashdot"],
  ["out_of_range_rate", "Out of range", GREEN, "dot"],
  ["unseen_rate", "Unseen", ORANGE, "dash"],
];

function drawQuality(view) {
  const rows = view
    .all("quality")
    .map((series) => view.at(series))
    .filter(Boolean);
  // A column that is always mostly null is not news, so nulls rank by their rise.
  const oddness = (row) =>
    Math.max(
      row.null_rate - row.reference_null_rate,
      row.invalid_rate,
      row.out_of_range_rate,
      row.unseen_rate,
    );
  const odd = rows
    .filter((row) => QUALITY_RATES.some(([rate]) => row[rate] > 0))
    .sort((a, b) => oddness(b) - oddness(a));
  drawQualityTable(view, odd, rows.length);

  const name = pick("column", view.names("quality", "column_name"), { preferred: odd[0]?.column_name });
  const series = view.one("quality", { column_name: name });
  const traces = QUALITY_RATES.map(([rate, label, color, dash]) =>
    line(label, view.along(series, rate), color, dash),
  );
  const reference = guide("Null in the reference", view.along(series, "reference_null_rate"), GREY, "dot");
  const worthDrawing = [...traces, reference].filter((trace, place) => place === 0 || trace.y.some(Boolean));
  trend(view, byId("quality-trend"), worthDrawing, { isShare: true });

  drawSchemaChecks(view.monitor);
  return name !== undefined || view.monitor.failed_checks.length > 0;
}

function drawQualityTable(view, odd, columnCount) {
  const columns = [
    ["Column"],
    ["Null (reference)", "number"],
    ...QUALITY_RATES.slice(1).map(([, label]) => [label, "number"]),
    ["New values", "verbatim"],
  ];
  const share = (rate) => (rate ? percent(rate) : quiet(percent(rate)));
  const rows = odd.map((row) => [
    element("a", { href: linkTo({ column: row.column_name }) }, row.column_name),
    [share(row.null_rate), quiet(` (${percent(row.reference_null_rate)})`)],
    ...QUALITY_RATES.slice(1).map(([rate]) => share(row[rate])),
    prose(row.top_unseen_values),
  ]);
  const finding = columnCount
    ? `${view.windowName()}: ${odd.length || "none"} of ${counted(columnCount, "column")} had null, invalid, out-of-range or unseen values.`
    : view.whyMissing("quality");
  fill(
    byId("quality-table"),
    element("p", { class: "callout" }, finding),
    rows.length && table(columns, rows),
  );
}

function drawSchemaChecks({ failed_checks: failed, passed_check_count: passed }) {
  const outcome = failed.length
    ? element("span", { class: "outcome failed" }, `${failed.length} of ${failed.length + passed} failed`)
    : element("span", { class: "outcome passed" }, `All ${passed} passed`);
  const rows = failed.map((check) => [
    check.column_name,
    check.expectation,
    String(check.observed ?? NO_VALUE),
  ]);
  const heading = failed.length + passed && element("h3", {}, "Schema checks, as last run", outcome);
  fill(
    byId("schema-checks"),
    heading,
    rows.length && table([["Column"], ["Expectation"], ["Observed", "prose"]], rows),
  );
}
