// The controls that apply to every section: monitor, slice and window.

function drawToolbar(view) {
  const { monitor } = view;
  pick(
    "monitor",
    report.monitors.map(({ name }) => name),
  );
  const slices = monitor.slices
    .slice(1)
    .map(sliceName)
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  pick("slice", slices.length ? ["all", ...slices] : [], {
    label: (name) => (name === "all" ? "All traffic" : name),
  });

  byId("window-picker").hidden = !monitor.windows.length;
  if (!monitor.windows.length) return;
  const last = monitor.windows.length - 1;
  Object.assign(byId("pick-window"), { max: last, value: view.window, ariaValueText: view.windowName() });
  byId("earlier").disabled = view.window === 0;
  byId("later").disabled = view.window === last;
  fill(byId("window-name"), view.windowName());
}

function listenToControls() {
  const slider = byId("pick-window");
  slider.oninput = () => fill(byId("window-name"), currentView().windowName(slider.valueAsNumber));
  slider.onchange = () => chooseWindow(currentView(), slider.valueAsNumber);
  byId("earlier").onclick = () => chooseWindow(currentView(), slider.valueAsNumber - 1);
  byId("later").onclick = () => chooseWindow(currentView(), slider.valueAsNumber + 1);
  for (const select of document.querySelectorAll("select[data-state]")) {
    select.onchange = () => choose({ [select.dataset.state]: select.value });
  }
}
