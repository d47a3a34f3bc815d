// The edits that need a form.

import { button, field, hint, html, select } from "./dom.js";
import { edit } from "./edits.js";
import { edgeName } from "./format.js";
import { inspect, state } from "./state.js";

const DIRECTIONS = [["1", "raises"], ["-1", "lowers"], ["", "may raise or lower"]];
const SIZES = ["slight", "small", "moderate", "large", "severe", "huge"];

/** `change` makes the edit from the form's values. The dialog stays open, with the reason, if that is refused. */
function ask(title, verb, content, change, then = () => {}) {
  const error = html("p", { class: "error", role: "alert" });
  const submit = html("button", { class: "primary" }, verb);
  async function onsubmit(event) {
    event.preventDefault();
    const values = Object.fromEntries(new FormData(event.target));
    submit.disabled = true;
    const made = await edit(change(values), (text) => (error.textContent = text));
    submit.disabled = false;
    if (!made) return;
    dialog.close();
    then(values);
  }
  const actions = html("div", { class: "row end" }, button("Cancel", () => dialog.close()), submit);
  const form = html("form", { onsubmit }, html("h2", {}, title), content, error, actions);
  const dialog = html("dialog", { "aria-label": title, onclose: () => dialog.remove() }, form);
  document.body.append(dialog);
  dialog.showModal();
}

const suggestions = (id, names) => html("datalist", { id }, names.map((value) => html("option", { value })));
const conceptNames = () => state.study.concepts.map(({ name }) => name);
const conceptInput = (name, value) => html("input", { name, value, list: "concepts", required: true, autocomplete: "off" });
const checkbox = (name, label, checked) =>
  html("label", { class: "check" }, html("input", { type: "checkbox", name, checked }), label);
const direction = (polarity) =>
  field("Direction", select("Direction", DIRECTIONS, polarity ? String(polarity) : "", null, { name: "polarity" }));

function details(edge) {
  const size = html("input", { name: "adjective", value: edge.adjective, list: "sizes", placeholder: "not stated" });
  const delay = html("input", { name: "delay", value: edge.delay, type: "number", min: 0, placeholder: "from the data" });
  return [
    html("div", { class: "row halves" }, field("Size, in a word", size), field(`Delay, in ${state.study.step ?? "step"}s`, delay)),
    checkbox("curved", "The effect may bend: a threshold, or a ceiling", edge.curved),
    suggestions("sizes", SIZES),
  ];
}

const stated = ({ polarity, adjective, delay, curved }) => ({
  edit: "set_edge",
  polarity: Number(polarity) || null,
  adjective: adjective.trim() || null,
  delay: delay === "" ? null : Number(delay),
  curved: Boolean(curved),
});

export function addEdge(from = "") {
  const content = [
    field("A rise in", conceptInput("cause", from)),
    direction(1),
    field("This concept", conceptInput("effect")),
    details({}),
    hint("A name that is not in the graph makes a new concept."),
    suggestions("concepts", conceptNames()),
  ];
  const spelling = (typed) => conceptNames().find((name) => name.toLowerCase() === typed.trim().toLowerCase()) ?? typed.trim();
  const ends = ({ cause, effect }) => ({ cause: spelling(cause), effect: spelling(effect) });
  const change = (values) => ({ ...stated(values), ...ends(values), stamp: "" });
  ask("Add an edge", "Add edge", content, change, (values) => inspect(ends(values)));
}

export function restateEdge(edge) {
  const { cause, effect, stamp } = edge;
  const content = [direction(edge.polarity), details(edge), hint("What you state takes the place of the reports' vote.")];
  // A stated strength has a sign of its own, which must follow the direction.
  const strength = ({ polarity }) => (edge.strength ? Math.abs(edge.strength) * Number(polarity) || null : undefined);
  ask(edgeName(edge), "Save", content, (values) => ({ ...stated(values), strength: strength(values), cause, effect, stamp }));
}

export function mergeConcept(concept) {
  const others = conceptNames().filter((name) => name !== concept).map((name) => [name, name]);
  const content = [
    field("Into", select("Into", others, null, null, { name: "into" })),
    checkbox("opposite", "It is the opposite of that concept"),
    hint("Its edges, sentences and indicators move with it."),
  ];
  const change = ({ into, opposite }) => ({ edit: "merge_concepts", concept, into, opposite: Boolean(opposite) });
  ask(`Merge ${concept}`, "Merge", content, change, ({ into }) => inspect({ concept: into }));
}

export function linkIndicator({ name, concept, direction }) {
  const indicators = state.study.indicators.map((one) => [one.name, one.name]);
  const concepts = conceptNames().map((one) => [one, one]);
  const content = [
    field("Indicator", select("Indicator", indicators, name, null, { name: "indicator" })),
    field("Measures", select("Measures", concepts, concept, null, { name: "concept" })),
    checkbox("against", "It falls as the concept rises", direction < 0),
  ];
  const change = ({ against, ...link }) => ({ edit: "link_indicator", ...link, direction: against ? -1 : 1 });
  ask("Link an indicator", "Link", content, change);
}
