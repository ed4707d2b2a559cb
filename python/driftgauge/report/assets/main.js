// Unpacks the data and the chart library, and redraws the sections whenever a choice changes.

// Each draws its section, and returns whether the monitor has anything for it.
const SECTIONS = {
  incidents: drawIncidents,
  features: drawFeatures,
  predictions: drawPredictions,
  performance: drawPerformance,
  quality: drawQuality,
  embeddings: drawEmbeddings,
  service: drawService,
};

let report;

function draw() {
  const view = currentView();
  drawToolbar(view);
  for (const [id, drawSection] of Object.entries(SECTIONS)) {
    // A chart takes its width from its place, which a hidden section does not have.
    byId(id).hidden = false;
    const isShown = (id === "incidents" || view.monitor.windows.length > 0) && drawSection(view);
    byId(id).hidden = document.querySelector(`nav [data-section="${id}"]`).hidden = !isShown;
  }
  for (const place of document.querySelectorAll("[data-parts]")) {
    const notes = view.leftOut(place.dataset.parts.split(" ")).map((note) => note.text);
    const advice = [
      "The tables have the rest, and ",
      element("code", {}, "driftgauge report --until DATE"),
      " shows earlier detail.",
    ];
    fill(place, notes.length && [`Shortened to fit one file. ${notes.join(" ")} `, ...advice]);
  }
}

function listenToPage() {
  addEventListener("hashchange", () => followLink(location.hash));
  // A link to the address already shown fires no hashchange.
  addEventListener(
    "click",
    ({ target }) => target.closest("a")?.hash === location.hash && followLink(location.hash),
  );

  // A phone resizes as its address bar slides away, which needs no redraw.
  let width = innerWidth;
  let timer;
  addEventListener("resize", () => {
    if (innerWidth === width) return;
    width = innerWidth;
    clearTimeout(timer);
    timer = setTimeout(draw, 150);
  });
}

async function start() {
  const [library, payload] = await Promise.all([unpack("chart-library"), unpack("payload")]);
  report = readReport(payload);
  if (report.monitors.length) {
    document.head.append(element("script", {}, library));
    byId("no-charts").hidden = true;
    byId("explorer").hidden = false;
    listenToControls();
    listenToPage();
    followLink(location.hash);
  }
  document.body.dataset.ready = "true";
}

start();
