// Drift of embedding columns, and of the numeric features taken as one vector.

function drawEmbeddings(view) {
  const label = (option) => (option === "joint" ? "All numeric features together" : option);
  const names = view.names("embeddings", "column_name");
  const name = pick("vector", names, { label, preferred: names.find((option) => option !== "joint") });
  if (name === undefined) return false;
  const series = view.one("embeddings", { column_name: name });
  const along = (column) => view.along(series, column);

  const signals = view.one("signals", { rule: "embedding_drift", subject: name });
  const mmd = [
    line("MMD²", along("mmd")),
    ruleThreshold(view, "embedding_drift"),
    breachMarks(view, signals, along("mmd")),
  ];
  trend(view, byId("vector-mmd"), mmd, { empty: "MMD is not measured in this slice." });
  const distance = [
    line("Distance", along("mean_cosine_distance")),
    referenceLine(along("reference_mean_cosine_distance")),
  ];
  trend(view, byId("vector-distance"), distance, { fromZero: false });
  const shares = [
    line("Further out than 99% of the reference", along("share_beyond_p99")),
    line("Invalid", along("invalid_rate"), ORANGE, "dash"),
  ];
  trend(view, byId("vector-shares"), shares, { isShare: true });

  const row = view.at(series);
  const wrong = row?.wrong_length_count;
  fill(
    byId("wrong-lengths"),
    wrong &&
      `${view.windowName()}: ${counted(wrong, "vector")} of the wrong length, most often ${row.commonest_wrong_length}.`,
  );
  return true;
}
