// The scripts are joined into one module. Text only ever becomes text nodes and attribute values, never markup.
const data = JSON.parse(document.getElementById("data").textContent);
const byWord = new Map(data.targets.map((target) => [target.word, target]));

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== null && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat(2).filter((child) => child !== null && child !== false));
  return node;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const byId = (id) => document.getElementById(id);
const isolated = (word) => html("bdi", {}, word);
const address = (target) => `#word=${encodeURIComponent(target.word)}`;
const flagMark = ([flag, meaning]) => html("span", { class: "flag", title: meaning }, flag);

const grouped = new Intl.NumberFormat("en", { maximumFractionDigits: 0 }).format;
const brief = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;
const fixed = (value, places) => (value === null ? "–" : Number(value.toFixed(places)).toFixed(places).replace("-", "−"));
const signed = (value, places) => (Number(fixed(value, places)) > 0 ? "+" : "") + fixed(value, places);
const perMillion = (value) => (value >= 10 ? grouped(value) : String(Number(value.toPrecision(2))));
const unitLabel = (unit) => data.labels[unit - data.first];
