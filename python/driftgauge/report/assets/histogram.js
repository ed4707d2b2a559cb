// A column's bins in the chosen window, beside the reference's.

function drawHistogram(view, figure, column) {
  const bins = view
    .all("histograms", { column_name: column })
    .map((series) => view.at(series))
    .filter(Boolean);
  if (!bins.some((bin) => bin.share)) return noPlot(figure, view.whyMissing("histograms"));

  // Bars are placed by position, since two bins can have one label: a category may be called "other".
  const y = bins.map((_, place) => place);
  const labels = readableLabels(bins.map((bin) => bin.bin_label));
  const bars = (name, share, color) => ({
    type: "bar",
    orientation: "h",
    name,
    y,
    x: bins.map((bin) => bin[share]),
    marker: { color },
    customdata: labels.map((label) => plain(shortened(label, 80))),
    hovertemplate: "%{customdata}: %{x:.3~p}",
  });
  const ticktext = labels.map((label) => plain(shortened(label, isNarrow() ? 20 : 28)));
  plot(figure, [bars("Reference", "reference_share", "#c3cbd4"), bars(view.windowName(), "share", BLUE)], {
    height: Math.max(180, 60 + bins.length * (bins.length > 14 ? 20 : 25)),
    bargap: 0.25,
    hovermode: "closest",
    xaxis: { automargin: true, fixedrange: true, gridcolor: GRID, tickformat: ".3~%", zeroline: false },
    yaxis: {
      automargin: true,
      fixedrange: true,
      autorange: "reversed",
      tickvals: y,
      ticktext,
      zeroline: false,
      showgrid: false,
      ticklabelstandoff: 6,
    },
  });
}

// Numeric bins are labelled with exact edges. Keep the fewest digits that still tell those apart.
function readableLabels(labels) {
  const numbersIn = /-?\d[\d.]*(e[-+]?\d+)?/g;
  const isNumeric =
    labels.every((label) => /^[-\d.e+<>=[\](), ]+$/.test(label)) &&
    labels.some((label) => /^[<>]/.test(label));
  if (!isNumeric) return labels.map(showEdgeSpaces);
  const edges = distinct(labels.flatMap((label) => label.match(numbersIn) ?? []).map(Number));
  const rounded = (edge, digits) =>
    Number(Math.abs(edge) >= 10 ** digits ? edge.toFixed(0) : edge.toPrecision(digits));
  let digits = 3;
  while (digits < 17 && distinct(edges.map((edge) => rounded(edge, digits))).length < edges.length) digits++;
  return labels.map((label) =>
    label
      .replace(numbersIn, (edge) => rounded(Number(edge), digits))
      .replace(">=", "≥")
      .replace("<=", "≤"),
  );
}

// Otherwise "Gold " looks like "Gold", and the empty string like nothing.
const showEdgeSpaces = (label) =>
  label === "" || /^\s|\s$|[\n\t]/.test(label) ? JSON.stringify(label) : label;
