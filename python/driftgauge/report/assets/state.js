// What the reader has chosen. It is kept in the address, so any view can be sent as a link.

let state = {};

function choose(changes) {
  const isAnotherMonitor = "monitor" in changes && changes.monitor !== currentView().monitor.name;
  state = { ...(isAnotherMonitor ? {} : state), ...changes };
  for (const key of Object.keys(state)) if (state[key] == null) delete state[key];
  // A link to an incident sets the rest, so the address keeps it only while nothing else has been chosen.
  const { incident, ...others } = { monitor: currentView().monitor.name, ...state };
  history.replaceState(null, "", linkTo(changes.incident ? { incident } : others));
  draw();
}

const chooseWindow = (view, place, others = {}) => choose({ window: view.monitor.windows[place], ...others });

const linkTo = (choices) => `#${new URLSearchParams(choices)}`;

function followLink(hash) {
  const { section, ...choices } = Object.fromEntries(new URLSearchParams(hash.slice(1)));
  const incident = report.monitors
    .flatMap((monitor) => monitor.incidents)
    .find((i) => i.incident_id === choices.incident);
  if (incident) {
    choose(choicesFor(incident));
  } else if (Object.keys(choices).length) {
    choose(choices);
  } else {
    draw();
  }
  // An incident's id changes with its first window, so an old link may find none.
  const place = section ?? (incident ? `incident-${incident.incident_id}` : choices.incident && "incidents");
  if (place) byId(place)?.scrollIntoView();
}

const sliceName = ([key, value]) => (key === "all" ? "all" : `${key} = ${value}`);

function currentView() {
  const monitor = report.monitors.find(({ name }) => name === state.monitor) ?? report.monitors[0];
  const slice = Math.max(WHOLE_TRAFFIC, monitor.slices.map(sliceName).indexOf(state.slice));
  const window = state.window ? placeOf(monitor, state.window) : latestFullWindow(monitor);
  return new View(report, monitor, slice, window);
}

// The newest window is often only just begun, and would make a misleading first sight.
function latestFullWindow(monitor) {
  const { statuses } = new View(report, monitor, WHOLE_TRAFFIC, 0);
  const latestOf = (...wanted) => statuses.findLastIndex((status) => wanted.includes(status));
  return (
    [latestOf("complete", "sealed"), latestOf("too_few_rows")].find((place) => place >= 0) ??
    statuses.length - 1
  );
}

// Fills the picker for a choice, and returns what is chosen: the reader's pick, or else the default.
function pick(key, values, { label = (value) => value, preferred } = {}) {
  const chosen = [state[key], preferred, values[0]].find((value) => values.includes(value));
  const select = byId(`pick-${key}`);
  fill(
    select,
    values.map((value) => new Option(label(value), value, false, value === chosen)),
  );
  select.parentElement.hidden = values.length === 0;
  return chosen;
}
