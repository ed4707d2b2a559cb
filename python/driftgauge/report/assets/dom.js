// Builds elements. Strings only ever become text nodes, so users' values cannot become markup.

const byId = (id) => document.getElementById(id);

function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return fill(node, ...children);
}

function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

const quiet = (text) => element("span", { class: "quiet" }, text);

// The tables put names and values in backticks. A stray one, from a value, leaves the text as it is.
function prose(text) {
  const pieces = text?.split("`") ?? [];
  return pieces.length % 2
    ? pieces.map((piece, place) => (place % 2 ? element("code", {}, piece) : piece))
    : text;
}

// `columns` are [heading, class] pairs.
function table(columns, rows) {
  const cells = (tag, contents) =>
    element(
      "tr",
      {},
      contents.map((content, place) => element(tag, { class: columns[place][1] ?? "" }, content)),
    );
  const head = element(
    "thead",
    {},
    cells(
      "th",
      columns.map(([heading]) => heading),
    ),
  );
  const body = element(
    "tbody",
    {},
    rows.map((row) => cells("td", row)),
  );
  return element("div", { class: "scroll", tabindex: 0 }, element("table", {}, head, body));
}

// `facts` are [name, value, aside] triples. Those with no value are left out.
function fillFacts(id, facts) {
  const entry = ([name, value, aside]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, value, aside && quiet(` ${aside}`)));
  fill(byId(id), facts.filter(([, value]) => value !== NO_VALUE).map(entry));
}

const legendEntry = (label, swatch) => element("span", {}, element("i", swatch), label);
