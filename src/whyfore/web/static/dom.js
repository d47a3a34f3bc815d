// Elements are built here and nowhere from markup, so that users' text stays text.

export const $ = (selector) => document.querySelector(selector);

const PROPERTIES = new Set(["value", "checked", "selected"]);
const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function build(element, attributes, children) {
  element.append(...present(children));
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === undefined || value === null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.entries(value).forEach((pair) => element.style.setProperty(...pair));
    else if (name === "key") element.dataset.key = value;
    else if (PROPERTIES.has(name)) element[name] = value;
    else if (name.startsWith("aria-")) element.setAttribute(name, value);
    else if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return element;
}

export const html = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const classes = (always, sometimes) =>
  [always, ...Object.keys(sometimes).filter((name) => sometimes[name])].join(" ");

export const keyed = (parent, key) => parent.querySelector(`[data-key="${CSS.escape(key)}"]`);

/** Replace an element's content. Among parts with a `key`, the focus and the open folds stay as they were. */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  const folds = [...parent.querySelectorAll("details[data-key]")].map((fold) => [fold.dataset.key, fold.open]);
  parent.replaceChildren(...present(children));
  for (const [key, open] of folds) keyed(parent, key)?.toggleAttribute("open", open);
  if (focused) (keyed(parent, focused) ?? parent.querySelector("[tabindex='-1']"))?.focus({ preventScroll: true });
}

export const button = (label, onclick, attributes) =>
  html("button", { type: "button", key: attributes?.["aria-label"] ?? label, onclick, ...attributes }, label);

/** `options` are pairs of a value and its label. */
export function select(label, options, value, onchange, attributes) {
  const choices = options.map(([value, text]) => html("option", { value }, text));
  const changed = onchange && ((event) => onchange(event.target.value));
  return html("select", { "aria-label": label, key: label, value, onchange: changed, ...attributes }, choices);
}

export const field = (label, control) => html("label", { class: "field" }, html("span", {}, label), control);

export const hint = (...text) => html("p", { class: "hint" }, text);

export const fold = (key, title, ...content) =>
  html("details", { key }, html("summary", { key: `${key} summary` }, title), content);

/** Headings that start with # are of numbers. */
export function table(headings, rows, attributes) {
  const kind = (place) => (headings[place].startsWith("#") ? "number" : null);
  const head = headings.map((text, place) => html("th", { class: kind(place) }, text.replace(/^#/, "")));
  const body = rows.map((cells) => html("tr", {}, cells.map((cell, place) => html("td", { class: kind(place) }, cell))));
  return html("table", attributes, html("thead", {}, html("tr", {}, head)), html("tbody", {}, body));
}
