// The model's outputs: their distribution, level and drift.

function drawPredictions(view) {
  const names = view.names("predictions", "output_name");
  const derived = ["predicted_class", "confidence"];
  const name = pick("output", names, { preferred: names.find((output) => !derived.includes(output)) });
  if (name === undefined) return false;
  const series = view.one("predictions", { output_name: name });
  const along = (column) => view.along(series, column);

  drawHistogram(view, byId("output-histogram"), name);
  const breaches = breachMarks(
    view,
    view.one("signals", { rule: "prediction_drift", subject: name }),
    along("psi"),
  );
  trend(
    view,
    byId("output-drift"),
    [line("PSI", along("psi")), ruleThreshold(view, "prediction_drift"), breaches],
    { height: 300 },
  );

  const level = [
    band(view, "10th to 90th percentile", along("p10"), along("p90")),
    line("Mean", along("mean")),
    line("Median", along("p50"), GREEN, "dash"),
    guide("Reference mean", along("reference_mean"), GREY, "dot"),
  ];
  trend(view, byId("output-trend"), level, { fromZero: false });
  const positives = [
    line("Positive", along("positive_rate")),
    referenceLine(along("reference_positive_rate")),
  ];
  trend(view, byId("positive-rate"), positives, { isShare: true });
  return true;
}
