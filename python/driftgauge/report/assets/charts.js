// The page's one look for Plotly charts, and the lines that its trends are made of.

// From the Okabe-Ito palette, which the colour-blind can tell apart. Lines differ by dash as well.
const BLUE = "#0072b2";
const ORANGE = "#e69f00";
const GREEN = "#009e73";
const PINK = "#cc79a7";
const RED = "#c84a08";
const GREY = "#7c8997";
const INK = "#1b2430";
const GRID = "#e9edf1";
const MOST_WINDOWS_WITH_DOTS = 45;
const WINDOW_HOURS = { hour: 1, day: 24, week: 168, month: 730 };

// Plotly reads a subset of HTML in any text that it is given.
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

const isNarrow = () => matchMedia("(max-width: 760px)").matches;

const hasValues = (values) => values.some((value) => value !== null);

function plot(figure, traces, layout, onClick) {
  const area = reveal(figure, true);
  const look = {
    width: area.clientWidth,
    font: { family: getComputedStyle(area).fontFamily, size: 12, color: "#5a6675" },
    margin: { l: 8, r: 8, t: 8, b: 8 },
    paper_bgcolor: "#fff",
    plot_bgcolor: "#fff",
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", traceorder: "normal" },
    hoverlabel: { bgcolor: "#fff", bordercolor: "#b9c2cc", font: { color: INK }, namelength: -1 },
    // On a phone, a drag must scroll the page.
    dragmode: isNarrow() ? false : "zoom",
  };
  Plotly.react(area, traces, { ...look, ...layout }, { displayModeBar: false, showTips: false });
  area.removeAllListeners("plotly_click");
  if (onClick) area.on("plotly_click", ({ points }) => setTimeout(onClick, 0, points[0]));
}

// Shows a message in a chart's place, or with no message hides the whole figure.
function noPlot(figure, message) {
  reveal(figure, false);
  figure.hidden = !message;
  fill(figure.querySelector(".empty"), message);
}

function reveal(figure, hasPlot) {
  figure.hidden = false;
  figure.querySelector(".empty").hidden = hasPlot;
  return Object.assign(figure.querySelector(".plot"), { hidden: !hasPlot });
}

// Spans the windows, with half of one to spare at each end.
function timeAxis(windows, grain) {
  const moved = (start, hours) =>
    new Date(Date.parse(`${start}Z`) + hours * 3600e3).toISOString().slice(0, -1);
  const half = WINDOW_HOURS[grain] / 2;
  return {
    type: "date",
    range: [moved(windows[0], -half), moved(windows.at(-1), half)],
    hoverformat: { hour: "%-d %b %Y, %H:%M", month: "%b %Y" }[grain] ?? "%-d %b %Y",
    // Plotly would put ticks for hours between a few days.
    ...(windows.length < 5 && {
      tickvals: windows,
      ticktext: windows.map((start) => windowName(start, grain)),
    }),
    automargin: true,
    showgrid: false,
    tickangle: 0,
    nticks: isNarrow() ? 4 : 0,
    ticks: "outside",
    tickcolor: GRID,
  };
}

// Draws traces over the windows. A click chooses a window, and the chosen one is marked.
function trend(view, figure, traces, { isShare = false, fromZero = true, height = 240, empty } = {}) {
  const drawn = traces.filter((trace) => trace && hasValues(trace.y));
  const measured = drawn.filter((trace) => !trace.meta?.isGuide && !trace.x);
  if (!measured.length) return noPlot(figure, empty);
  const first = view.firstToDraw(measured.map((trace) => trace.y));
  const x = view.monitor.windows.slice(first);
  const chosen = view.monitor.windows[view.window];
  const isFlatZero = drawn.every((trace) => trace.y.every((value) => !value));
  const layout = {
    height,
    showlegend: drawn.length > 1 || isFlatZero,
    hovermode: "x unified",
    // Keeps the reader's zoom until the monitor changes.
    uirevision: `${view.monitor.name} ${first}`,
    xaxis: timeAxis(x, view.monitor.grain),
    yaxis: {
      automargin: true,
      fixedrange: true,
      gridcolor: GRID,
      ticklabelstandoff: 4,
      zerolinecolor: "#c9d0d8",
      rangemode: fromZero ? "tozero" : "normal",
      ...(isShare && { tickformat: ".3~%", hoverformat: ".3~p" }),
      ...(isShare && isFlatZero && { range: [-0.0005, 0.01] }),
    },
    shapes: [
      {
        type: "line",
        x0: chosen,
        x1: chosen,
        yref: "paper",
        y0: 0,
        y1: 1,
        line: { color: "#1b243055", width: 1 },
      },
    ],
  };
  const placed = drawn.map((trace) => (trace.x ? trace : withDots({ ...trace, x, y: trace.y.slice(first) })));
  plot(figure, placed, layout, (point) => chooseWindow(view, first + point.pointIndex));
}

// A value between two gaps has no line to it, so it needs a dot. A short history has dots throughout.
function withDots(trace) {
  if (trace.mode) return trace;
  const { y, line } = trace;
  const needsDot = (place) =>
    y.length <= MOST_WINDOWS_WITH_DOTS || (y[place - 1] == null && y[place + 1] == null);
  const size = y.map((value, place) => (value !== null && needsDot(place) ? 5 : 0));
  // Plotly makes an element of every marker, even an unseen one, which is slow over a long history.
  const mode = size.some(Boolean) ? "lines+markers" : "lines";
  return { ...trace, mode, marker: { size, color: line.color, opacity: 1, line: { width: 0 } } };
}

function line(name, y, color = BLUE, dash = "solid") {
  return { name, y, line: { color, dash, width: y.length > 120 ? 1.25 : 1.75 } };
}

// A line to compare with. Guides alone are not worth a chart.
function guide(name, y, color, dash) {
  const known = distinct(y.filter((value) => value !== null));
  const level = known.length === 1 ? y.map(() => known[0]) : y;
  return {
    name,
    y: level,
    mode: "lines",
    connectgaps: true,
    line: { color, dash, width: 1.25, shape: "hvh" },
    meta: { isGuide: true },
  };
}

const referenceLine = (y) => guide("Reference", y, GREY, "dot");

const thresholdLine = (y, name = "Threshold") => guide(name, y, RED, "dash");

const ruleThreshold = (view, rule) =>
  thresholdLine(view.monitor.windows.map(() => view.monitor.thresholds[rule] ?? null));

// Marks the values of the windows in which a signal breached.
const breachMarks = (view, signals, y) => marksWhere(view.alongAll(signals, "is_breach"), y);

function marksWhere(breaches, y) {
  const marker = { color: RED, symbol: "diamond", size: y.length > 120 ? 5 : 8 };
  return {
    name: "Breach",
    y: y.map((value, place) => (breaches[place] ? value : null)),
    mode: "markers",
    marker,
    hoverinfo: "skip",
  };
}

// One closed shape for each run of windows with both bounds, so that a gap stays a gap.
function band(view, name, lower, upper) {
  const runs = [[]];
  lower.forEach((bound, place) =>
    bound === null || upper[place] === null ? runs.push([]) : runs.at(-1).push(place),
  );
  const outline = (forth, back) =>
    runs
      .filter((run) => run.length)
      .flatMap((run) => [...run.map(forth), ...run.toReversed().map(back), null]);
  const time = (place) => view.monitor.windows[place];
  const x = outline(time, time);
  const y = outline(
    (place) => upper[place],
    (place) => lower[place],
  );
  return {
    name,
    x,
    y,
    mode: "lines",
    fill: "toself",
    fillcolor: "#0072b224",
    line: { width: 1, color: "#0072b218" },
    hoverinfo: "skip",
  };
}
