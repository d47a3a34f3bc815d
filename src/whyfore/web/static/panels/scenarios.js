// The row of scenarios: which are on the charts, and which is in the editor.

import { $, button, classes, fill, html } from "../dom.js";
import { toast } from "../edits.js";
import { state, update, watch } from "../state.js";
import { draftOf, everyScenario, leversOf, MOST_COMPARED, newRow } from "./draft.js";

/** Put a draft in the editor, unless that would lose one that is not saved. */
export function openDraft(draft) {
  function open() {
    update({ draft, tab: "whatif" });
    fill($("#toast"));
    $("#editor .amount")?.focus();
  }
  const unsaved = state.draft?.touched && Object.keys(leversOf(state.draft).levers).length;
  if (!unsaved) return open();
  toast("The scenario in the editor is not saved.", { lasting: true, action: button("Discard it", open) });
  $("#toast button").focus();
}

/** A new scenario that changes a series; by default, one that drives the target. */
export function newScenario(name) {
  const { series } = state.study;
  const { drivers } = series.find((one) => one.name === state.target);
  const driving = series.filter(({ concept }) => drivers.includes(concept));
  const usual = driving.findLast(({ kind }) => kind !== "unmeasured") ?? driving[0] ?? series[0];
  openDraft({ ...draftOf("", {}), rows: [newRow(name ?? usual.name)] });
}

export const compare = (name) =>
  [...(state.compared ?? []).filter((other) => other !== name), name].slice(-MOST_COMPARED);

function chip({ name, colour, isDraft }) {
  const style = { "--ink": colour };
  if (isDraft) return html("span", { class: "chip on swatched", style }, name, state.draft.touched && html("small", {}, "not saved"));
  const checked = Boolean(state.compared?.includes(name));
  const onchange = () => update({ compared: checked ? state.compared.filter((other) => other !== name) : compare(name) });
  const { levers, stamp } = state.study.scenarios.find((one) => one.name === name);
  return html(
    "span",
    { class: classes("chip", { on: checked }), style },
    html("label", {}, html("input", { type: "checkbox", key: `compare ${name}`, checked, onchange }), name),
    button("Edit", () => openDraft(draftOf(name, levers, { name, stamp })), { class: "link", "aria-label": `Edit ${name}` }),
  );
}

export function startScenarios() {
  watch(["study", "compared", "draft"], () => {
    if (!state.study?.fit) return fill($("#scenarios"));
    const baseline = html("span", { class: "chip swatched", style: { "--ink": "var(--baseline)" } }, "Baseline");
    fill($("#scenarios"), baseline, everyScenario().map(chip), button("New scenario", () => newScenario()));
  });
}
