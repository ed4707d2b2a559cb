// A column's bins in the chosen window, beside the reference's.

function drawHistogram(view, figure, column) {
  const bins = view.all("histograms", { column_name: column }).map((series) => view.at(series)).filter(Boolean);
  if (!bins.some((bin) => bin.share)) return noPlot(figure, view.whyMissing("histograms"));

  // Bars are placed by position, since two bins can have one label: a category may be called "other".
  const y = bins.map((_, place) => place);
  const labels = bins.map((bin) => showEdgeSpaces(bin.bin_label));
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
    yaxis: { automargin: true, fixedrange: true, autorange: "reversed", tickvals: y, ticktext, zeroline: false, showgrid: false, ticklabelstandoff: 6 },
  });
}

// Otherwise "Gold " looks like "Gold", and the empty string like nothing.
const showEdgeSpaces = (label) => (label === "" || /^\s|\s$|[\n\t]/.test(label) ? JSON.stringify(label) : label);
