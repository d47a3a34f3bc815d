// What the tabs have in common.

import { inTurn } from "../api.js";
import { button, classes, field, fill, hint, html, select } from "../dom.js";
import { attempt } from "../edits.js";
import { edgeName } from "../format.js";
import { locate } from "../graph/view.js";
import { inspect, showing, state, update, watch } from "../state.js";

/** Keep `element` showing what `draw` gives, a fit and the content, while its tab is open and as the `keys` change. */
export function panel(tab, element, keys, draw, { needsFit = true } = {}) {
  const refresh = inTurn(async () => {
    if (state.tab !== tab || !state.study) return;
    if (needsFit && !state.study.fit) return fill(element, hint("This appears as soon as the study has a fit."));
    element.ariaBusy = true;
    async function show() {
      const [fit, ...content] = await draw();
      fill(element, content);
      showing(tab, fit);
    }
    await attempt(show, (text) => {
      fill(element, html("p", { class: "error", role: "alert" }, text));
      showing(tab, null);
    });
    element.ariaBusy = false;
  });
  watch(["tab", ...keys], refresh);
  return refresh;
}

export function targetChoice(label = "Series") {
  const options = state.study.series.map(({ name, title }) => [name, title]);
  return select(label, options, state.target, (target) => update({ target }), { class: "target" });
}

/** `runs` come from `everyRun`. */
export const runChoice = (runs, chosen, choose) =>
  field("Under", select("Under", runs.map(({ id, name }) => [id, name]), chosen.id, choose));

export function link(is, label = is.concept ?? edgeName(is)) {
  function open() {
    inspect(is);
    locate(is);
  }
  return button(label, open, { class: "link", key: JSON.stringify(is) });
}

export const notes = (sentences) => sentences.map((text) => html("p", { class: "note" }, text));

/** `share` runs from `least` to `most`, with the bar starting at zero. */
export function bar(share, least = 0, most = 1) {
  const place = (value) => `${(100 * value) / (most - least || 1)}%`;
  const style = { "margin-left": place(Math.min(share, 0) - least), width: place(Math.abs(share)) };
  return html("div", { class: classes("bar", { down: share < 0 }) }, html("span", { style }));
}
