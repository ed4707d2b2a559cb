// Numbers, dates and names as people read them.

const NO_VALUE = "–";
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const METRIC_NAMES = { auc: "AUC", f1: "F1", mae: "MAE", rmse: "RMSE", r2: "R²", brier: "Brier score" };

// The payload is already rounded, so this shows every digit that it has.
const number = (value) => value?.toLocaleString("en", { maximumSignificantDigits: 15 }) ?? NO_VALUE;

const percent = (value) =>
  value?.toLocaleString("en", { style: "percent", maximumSignificantDigits: 3 }) ?? NO_VALUE;

const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

const metricName = (name) => METRIC_NAMES[name] ?? name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");

const shortened = (text, length) =>
  [...text].length > length ? `${[...text].slice(0, length - 1).join("")}…` : text;

// Read from the text: a window is on its monitor's clock, which the browser's time zone must not move.
function windowName(start, grain) {
  const [year, month, day, hour, minute] = start.split(/\D/);
  const monthName = `${MONTHS[month - 1]} ${year}`;
  if (grain === "month") return monthName;
  return `${Number(day)} ${monthName}${grain === "hour" ? `, ${hour}:${minute}` : ""}`;
}
