// The heat map of features by window, and the detail of one cell.

// Darker is worse, so the order reads without hue. All but the last are the levels that the payload has.
const HEAT_LEVELS = [
  ["No drift", "#edf1f5"],
  ["Moderate", "#c6dcee"],
  ["High, but no breach", "#86b6dc"],
  ["Breach: high and beyond noise", RED],
  ["Breach, PSI over 1", "#6b2300"],
];
const BREACH = 3;
const DATA_SET_DRIFTS_PAST = 0.3;

function drawFeatures(view) {
  const rows = view.names("psi", "column_name").map((name) => heatRow(view, name));
  if (!rows.length) return false;
  rows.sort((a, b) => b.breachCount - a.breachCount || a.name.localeCompare(b.name, "en", { numeric: true }));
  const [worstNow] = rows.toSorted(
    (a, b) => b.levels[view.window] - a.levels[view.window] || b.psi[view.window] - a.psi[view.window],
  );
  const name = pick(
    "feature",
    rows.map((row) => row.name),
    { preferred: worstNow.name },
  );
  const chosen = rows.find((row) => row.name === name);

  drawHeatMap(view, rows, rows.indexOf(chosen));
  describeWindow(view);
  drawHistogram(view, byId("feature-histogram"), name);
  drawFeatureDetail(view, chosen);
  return true;
}

function heatRow(view, name) {
  const series = view.one("psi", { column_name: name });
  const psi = view.along(series, "psi");
  const levels = view
    .along(series, "level")
    .map((level, place) => (level === BREACH && psi[place] > 1 ? BREACH + 1 : level));
  const breaches = levels.map((level) => level >= BREACH);
  return { name, psi, levels, breaches, breachCount: breaches.filter(Boolean).length };
}

function drawHeatMap(view, rows, chosenRow) {
  const first = view.firstToDraw(rows.map((row) => row.levels));
  const windows = view.monitor.windows.slice(first);
  fill(
    byId("heat-legend"),
    HEAT_LEVELS.map(([label, color]) => legendEntry(label, { style: `--fill:${color}` })),
  );
  const y = rows.map((_, place) => place);
  const cells = {
    type: "heatmap",
    x: windows,
    y,
    z: rows.map((row) => row.levels.slice(first)),
    customdata: rows.map((row) => row.psi.slice(first)),
    zmin: -0.5,
    zmax: HEAT_LEVELS.length - 0.5,
    colorscale: HEAT_LEVELS.flatMap(([, color], level) =>
      [level, level + 1].map((edge) => [edge / HEAT_LEVELS.length, color]),
    ),
    showscale: false,
    // Gaps make Plotly paint cell by cell, which is slow for a long history.
    ...(windows.length * rows.length < 40000 && {
      ygap: 2,
      xgap: windows.length < (isNarrow() ? 40 : 130) ? 1 : 0,
    }),
    hoverongaps: false,
    hovertemplate: "%{y}<br>%{x}<br>PSI %{customdata}<extra></extra>",
  };
  const ring = {
    x: [windows[view.window - first]],
    y: [chosenRow],
    mode: "markers",
    marker: { symbol: "circle", size: 9, color: "#fff", line: { color: INK, width: 2 } },
    cliponaxis: false,
    hoverinfo: "skip",
  };
  const ticktext = rows.map((row) => plain(shortened(row.name, isNarrow() ? 13 : 30)));
  const layout = {
    height: 50 + rows.length * (rows.length > 24 ? 16 : 24),
    showlegend: false,
    hovermode: "closest",
    uirevision: `${view.monitor.name} ${first}`,
    xaxis: { ...timeAxis(windows, view.monitor.grain), side: "top" },
    yaxis: {
      automargin: true,
      fixedrange: true,
      range: [rows.length - 0.5, -0.5],
      tickvals: y,
      ticktext,
      showgrid: false,
      ticks: "",
      zeroline: false,
      ticklabelstandoff: 6,
    },
  };
  plot(byId("heat-map"), [cells, ring], layout, ({ pointIndex: [row, window] }) => {
    chooseWindow(view, first + window, { feature: rows[row].name });
    byId("feature-histogram").scrollIntoView({ block: "nearest" });
  });
}

function describeWindow(view) {
  const share = view.at(view.one("windows"))?.drifted_share;
  const wholeSet =
    share > DATA_SET_DRIFTS_PAST && element("strong", {}, " The data set as a whole has drifted.");
  fill(
    byId("drifted-share"),
    share != null && [`${view.windowName()}: ${percent(share)} of features breach.`, wholeSet],
  );
}

function drawFeatureDetail(view, { name, psi, breaches }) {
  const series = view.one("features", { column_name: name });
  const noise = guide("Sampling noise", view.along(series, "psi_noise_floor"), GREY, "dot");
  const traces = [line("PSI", psi), ruleThreshold(view, "feature_drift"), noise, marksWhere(breaches, psi)];
  trend(view, byId("feature-trend"), traces, { height: 220, empty: "No PSI in this slice." });

  const row = view.at(series) ?? {};
  const beside = (reference) => reference != null && `reference ${number(reference)}`;
  fillFacts("feature-facts", [
    ["PSI", number(view.at(view.one("psi", { column_name: name }))?.psi)],
    ["JSD", number(row.jsd)],
    ["KS", number(row.ks)],
    ["Wasserstein", number(row.wasserstein)],
    ["Values", number(row.row_count)],
    ["Mean", number(row.mean), beside(row.reference_mean)],
    ["Standard deviation", number(row.stddev), beside(row.reference_stddev)],
  ]);
}
