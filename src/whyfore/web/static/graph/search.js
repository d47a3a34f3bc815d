// Finds concepts by name, indicator or merged phrase, and edges by their two ends.

import { $, fill, html } from "../dom.js";
import { edgeName } from "../format.js";
import { inspect, state } from "../state.js";
import { locate } from "./view.js";

const MOST_LISTED = 10;
let found = [];
let active = 0;

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function matches(query) {
  const words = plain(query).split(/(?:\s|->|→)+/).filter(Boolean);
  if (!words.length || !state.graph) return [];
  const has = (text) => words.every((word) => plain(text).includes(word));
  const concepts = state.study.concepts.flatMap(({ name, phrases }) => {
    const indicators = state.study.indicators.filter(({ concept }) => concept === name).map((one) => one.name);
    const word = [name, ...indicators, ...phrases.map(({ phrase }) => phrase)].find(has);
    return word ? [{ is: { concept: name }, label: name, note: word === name ? "concept" : `as “${word}”`, named: word === name }] : [];
  });
  const edges = state.graph.edges
    .filter((edge) => has(edgeName(edge)))
    .map(({ cause, effect }) => ({ is: { cause, effect }, label: edgeName({ cause, effect }), note: "edge" }))
    .sort((a, b) => plain(b.label).startsWith(words[0]) - plain(a.label).startsWith(words[0]));
  return [...concepts.filter((one) => one.named), ...edges, ...concepts.filter((one) => !one.named)].slice(0, MOST_LISTED);
}

function show() {
  const [input, open] = [$("#search"), Boolean($("#search").value.trim())];
  const options = found.map((one, place) => {
    const attributes = { id: `found-${place}`, role: "option", "aria-selected": place === active, onclick: () => choose(one) };
    return html("li", attributes, one.label, html("small", {}, one.note));
  });
  fill($("#found"), options.length ? options : html("li", { class: "hint" }, "Not in the graph. Evidence lists what was left out."));
  [$("#found").hidden, input.ariaExpanded] = [!open, open];
  input.setAttribute("aria-activedescendant", found.length ? `found-${active}` : "");
}

function search(query) {
  [$("#search").value, found, active] = [query, matches(query), 0];
  show();
}

function choose({ is }) {
  search("");
  inspect(is);
  locate(is);
  $("#tab-evidence").focus();
}

export function startSearch() {
  const input = $("#search");
  input.oninput = () => search(input.value);
  input.onblur = () => ($("#found").hidden = true);
  $("#found").onpointerdown = (event) => event.preventDefault(); // the list must outlast the press
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!found.length || !(step || event.key === "Enter")) return;
    event.preventDefault();
    if (!step) return choose(found[active]);
    active = (active + step + found.length) % found.length;
    show();
  };
}
