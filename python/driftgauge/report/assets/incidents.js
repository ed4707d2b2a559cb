// The timeline: each window's verdict, and below it each incident on the same scale.

const INCIDENTS_AT_FIRST = 12;
const EVIDENCE_SECTIONS = {
  features: ["feature_drift", "gradual_drift", "broken_values"],
  predictions: ["prediction_drift"],
  performance: ["task_metric", "estimated_metric", "label_drift"],
  quality: ["null_rate", "unseen_categories", "schema"],
  embeddings: ["embedding_drift"],
  service: ["volume", "stale_log", "latency", "error_rate", "decode_failures", "flag_rate"],
};
const RULES_OF_SHARES = [
  "null_rate",
  "unseen_categories",
  "error_rate",
  "decode_failures",
  "flag_rate",
  "duplicate_ids",
];

function drawIncidents(view) {
  drawVerdictStrip(view);
  const { incidents, windows } = view.monitor;
  const chosenPlace = incidents.findIndex(({ incident_id }) => incident_id === state.incident);
  const showsAll =
    state.incidents === "all" ||
    chosenPlace >= INCIDENTS_AT_FIRST ||
    incidents.length <= INCIDENTS_AT_FIRST + 4;
  const shown = showsAll ? incidents : incidents.slice(0, INCIDENTS_AT_FIRST);

  const list = byId("incident-list");
  const focused = document.activeElement.closest(".incident")?.id;
  // Plotly finishes a drawing after it returns, so the old chart is freed a moment later.
  list.querySelectorAll(".js-plotly-plot").forEach((area) => setTimeout(() => Plotly.purge(area)));
  const nothing = element("p", { class: "empty" }, windows.length ? "No incidents." : "No windows yet.");
  fill(list, shown.length ? shown.map((incident) => incidentRow(view, incident)) : nothing);
  if (focused) byId(focused)?.querySelector("summary").focus({ preventScroll: true });
  if (chosenPlace >= 0 && windows.length)
    drawSignal(view, incidents[chosenPlace], list.querySelector("figure"));

  const more = fill(byId("more-incidents"), `Show all ${incidents.length}`);
  Object.assign(more, {
    hidden: shown.length === incidents.length,
    onclick: () => choose({ incidents: "all" }),
  });
  return true;
}

function drawVerdictStrip(view) {
  const { windows, grain, timezone } = view.monitor;
  const series = view.one("windows", { slice: WHOLE_TRAFFIC });
  const verdicts = view.alongAll(series, "verdict");
  const strip = byId("verdict-strip");
  strip.closest(".timeline-row").hidden = !windows.length;

  const bars = runsOf(verdicts).map(({ value, first, last }) =>
    bar(view, first, last, { class: `verdict-${value}`, title: report.verdicts[value] }),
  );
  const cursor = element("i", {
    class: "cursor",
    style: `left:${(100 * (view.window + 0.5)) / windows.length}%`,
  });
  fill(strip, bars, cursor);
  strip.onclick = ({ clientX }) => {
    const { left, width } = strip.getBoundingClientRect();
    chooseWindow(view, Math.min(windows.length - 1, Math.floor(((clientX - left) / width) * windows.length)));
  };
  const ends = windows.length
    ? [view.windowName(0), `by ${grain}, ${timezone}`, view.windowName(windows.length - 1)]
    : [];
  fill(
    byId("timeline-axis"),
    ends.map((text) => element("span", {}, text)),
  );

  const present = Object.entries(report.verdicts).filter(([verdict]) => verdicts.includes(verdict));
  fill(
    byId("verdict-legend"),
    present.map(([verdict, words]) => legendEntry(words, { class: `verdict-${verdict}` })),
  );

  const skipped = view.isSkipped.filter(Boolean).length;
  fill(
    byId("skipped-windows"),
    skipped && `The charts below skip ${counted(skipped, "window")} still open or too small to judge.`,
  );

  const row = view.at(series);
  const cause = report.diagnoses[row?.diagnosis];
  const headline =
    row?.verdict && `${view.windowName()}: ${report.verdicts[row.verdict]}${cause ? ` (${cause})` : ""}. `;
  const callout = fill(
    byId("window-verdict"),
    headline && [element("strong", {}, headline), prose(row.reason)],
  );
  callout.className = `callout verbatim verdict-${row?.verdict}`;
}

function runsOf(values) {
  const runs = [];
  values.forEach((value, place) => {
    if (value === null) return;
    if (value === values[place - 1]) runs.at(-1).last = place;
    else runs.push({ value, first: place, last: place });
  });
  return runs;
}

function bar(view, first, last, attributes = {}) {
  const share = (count) => `${(100 * count) / view.monitor.windows.length}%`;
  return element("i", { ...attributes, style: `left:${share(first)};width:${share(last - first + 1)}` });
}

function incidentRow(view, incident) {
  const name = (start) => windowName(start, view.monitor.grain);
  const [first, last] = [incident.first_window_start, incident.last_breach_window_start];
  const span = first === last ? name(first) : `${name(first)} to ${name(last)}`;
  const when = incident.resolved_window_start ? `Resolved; ${span}` : `Open since ${name(first)}`;
  const returns = incident.times_opened > 1 ? `; opened ${incident.times_opened} times` : "";

  const severity = element("span", { class: `severity ${incident.severity}` }, incident.severity);
  const title = element(
    "span",
    { class: "name" },
    element("strong", {}, incident.label),
    " ",
    severity,
    element("small", {}, when + returns),
  );
  const summary = element(
    "summary",
    { class: "timeline-row" },
    title,
    element("span", { class: "track" }, incidentBars(view, incident)),
  );
  const isChosen = incident.incident_id === state.incident;
  summary.onclick = (event) => {
    event.preventDefault();
    choose(isChosen ? { incident: null } : choicesFor(incident));
    byId(`incident-${incident.incident_id}`).scrollIntoView({ block: "nearest" });
  };
  const row = element(
    "details",
    { id: `incident-${incident.incident_id}`, class: `incident ${incident.severity}` },
    summary,
    isChosen && incidentBody(incident),
  );
  return Object.assign(row, { open: isChosen });
}

function incidentBars(view, incident) {
  const { monitor } = view;
  if (!monitor.windows.length) return [];
  const first = placeOf(monitor, incident.first_window_start);
  const last = placeOf(monitor, incident.last_breach_window_start);
  // Faint for as long as it lasted, and full where it breached.
  const span = bar(view, first, incident.resolved_window_start ? last : monitor.windows.length - 1, {
    class: "lull",
  });
  if (incident.times_opened === 1) return [span, bar(view, first, last)];
  const breaches = view
    .alongAll(signalsOf(view, incident), "is_breach")
    .map((is, place) => (is && first <= place && place <= last) || null);
  return [span, ...runsOf(breaches).map((run) => bar(view, run.first, run.last))];
}

function incidentBody(incident) {
  const section = Object.keys(EVIDENCE_SECTIONS).find((id) => EVIDENCE_SECTIONS[id].includes(incident.rule));
  const link = (choices, text) => element("a", { href: linkTo(choices) }, text);
  return element(
    "div",
    { class: "body" },
    element("p", { class: "verbatim" }, prose(incident.summary)),
    element("p", {}, element("strong", {}, "What to do: "), prose(incident.action)),
    element("figure", {}, element("div", { class: "plot" }), element("p", { class: "empty" })),
    element(
      "p",
      { class: "chips" },
      section && link({ incident: incident.incident_id, section }, "See the evidence"),
      link({ incident: incident.incident_id }, "Link to this incident"),
    ),
  );
}

function signalsOf(view, { rule, subject, slice_key, slice_value }) {
  return view.one("signals", { rule, subject, slice: sliceOf(view.monitor, slice_key, slice_value) });
}

function drawSignal(view, incident, figure) {
  const signals = signalsOf(view, incident);
  const values = view.alongAll(signals, "value");
  const traces = [
    line("Measured", values),
    thresholdLine(view.alongAll(signals, "threshold")),
    breachMarks(view, signals, values),
  ];
  const isShare = RULES_OF_SHARES.includes(incident.rule);
  trend(view, figure, traces, { height: 200, isShare, fromZero: !incident.rule.endsWith("_metric") });
}

// Points every section at an incident. A picker ignores a subject that is not among its options.
function choicesFor(incident) {
  const subjects = ["feature", "output", "column", "vector", "flag"].map((key) => [key, incident.subject]);
  return {
    ...Object.fromEntries(subjects),
    monitor: incident.monitor,
    incident: incident.incident_id,
    slice: sliceName([incident.slice_key, incident.slice_value]),
    window: incident.opened_window_start,
    metric: null,
  };
}
