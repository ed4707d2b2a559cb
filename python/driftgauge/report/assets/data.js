// Looks values up in the payload. A series has its keys, `window` (places in the monitor's windows), and for
// each column either a list of the same length or one value that holds throughout.

async function unpack(id) {
  const text = atob(byId(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

function readReport(json) {
  const parsed = JSON.parse(json);
  for (const series of parsed.monitors.flatMap((monitor) => Object.values(monitor.series).flat())) {
    let place = 0;
    series.window = series.steps.map((step) => (place += step));
  }
  return parsed;
}

const WHOLE_TRAFFIC = 0;

const distinct = (values) => [...new Set(values)];

// One monitor, seen at one slice and one window.
class View {
  constructor(report, monitor, slice, window) {
    Object.assign(this, { report, monitor, slice, window });
    this.statuses = this.alongAll(this.one("windows", { slice: WHOLE_TRAFFIC }), "status");
    // A handful of rows gives wild values that would set a chart's scale, unless that is all the monitor has.
    const count = (...wanted) => this.statuses.filter((status) => wanted.includes(status)).length;
    const skipped =
      count("complete", "sealed") > count("too_few_rows")
        ? ["open", "too_few_rows"]
        : count("too_few_rows")
          ? ["open"]
          : [];
    this.isSkipped = this.statuses.map((status) => skipped.includes(status));
  }

  all(part, keys = {}) {
    const wanted = Object.entries({ slice: this.slice, ...keys });
    return this.monitor.series[part].filter((series) =>
      wanted.every(([key, value]) => series[key] === value),
    );
  }

  one(part, keys) {
    return this.all(part, keys)[0];
  }

  // The values of a key in any slice, so that a choice survives a change of slice.
  names(part, key) {
    return distinct(this.monitor.series[part].map((series) => series[key]));
  }

  // A column with a place for every window, null where the series has no row.
  alongAll(series, column) {
    const values = Array(this.monitor.windows.length).fill(null);
    series?.window.forEach((window, place) => {
      if (window >= series.since) values[window] = valueAt(series, column, place);
    });
    return values;
  }

  along(series, column) {
    return this.alongAll(series, column).map((value, place) => (this.isSkipped[place] ? null : value));
  }

  // Where a chart of these columns starts: at the first window, unless early ones may have been left out.
  firstToDraw(columns) {
    if (!this.monitor.left_out.length) return 0;
    const firsts = columns.map((values) => values.findIndex((value) => value !== null));
    return Math.min(...firsts.filter((place) => place >= 0), this.monitor.windows.length - 1);
  }

  at(series, window = this.window) {
    const place = series?.window.indexOf(window) ?? -1;
    if (place < 0) return null;
    return Object.fromEntries(Object.keys(series).map((column) => [column, valueAt(series, column, place)]));
  }

  windowName(window = this.window) {
    return windowName(this.monitor.windows[window], this.monitor.grain);
  }

  // Why the chosen window has nothing to show of a part.
  whyMissing(part) {
    const wasCut = this.leftOut([part]).length > 0;
    return wasCut
      ? `${this.windowName()} may be among the windows left out.`
      : `No values for ${this.windowName()}.`;
  }

  leftOut(parts) {
    const applies = (note) =>
      note.whole_traffic === null || note.whole_traffic === (this.slice === WHOLE_TRAFFIC);
    return this.monitor.left_out.filter((note) => parts.includes(note.part) && applies(note));
  }
}

function valueAt(series, column, place) {
  return Array.isArray(series[column]) ? series[column][place] : series[column];
}

// The place of the window that holds a time, or of the nearest one.
function placeOf(monitor, time) {
  return Math.max(
    0,
    monitor.windows.findLastIndex((start) => start <= time),
  );
}

function sliceOf(monitor, key, value) {
  return monitor.slices.findIndex((slice) => slice[0] === key && slice[1] === value);
}
