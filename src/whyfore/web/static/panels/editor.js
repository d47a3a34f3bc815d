// The scenario editor. It is rebuilt only when its rows change from outside, so typing is never disturbed.

import { post } from "../api.js";
import { sketchPad } from "../charts/sketch.js";
import { $, button, fill, hint, html, keyed, select } from "../dom.js";
import { attempt, edit, toast } from "../edits.js";
import { state, update, watch } from "../state.js";
import { everyScenario, leversOf, newRow, pathText, values } from "./draft.js";
import { compare } from "./scenarios.js";

const ACTIONS = [["change", "changes by"], ["set", "is held at"], ["observe", "is seen at"]];
let built = null; // the draft that the form holds
let builtFor = null;
let drawing = null; // the row whose pad is open

/** The form already shows this change. */
function typed(changes) {
  built = { ...state.draft, ...changes, touched: true };
  update({ draft: built });
}

const withRow = (place, changes) => ({ rows: state.draft.rows.with(place, { ...state.draft.rows[place], ...changes }) });

function rebuild(changes, pad = null) {
  typed(changes);
  drawing = pad;
  build();
}

/** A choice that also offers the value in whyfore.toml, however that is spelt. */
function choice(label, options, value, onchange) {
  const all = options.some(([known]) => known === value) ? options : [...options, [value, value]];
  return select(label, all, value, onchange);
}

function whereChoice(row, place) {
  const sets = [null, ...(row.regions?.length > 1 ? [row.regions] : []), ...state.study.regions.map((one) => [one])];
  const options = sets.map((regions) => [JSON.stringify(regions), regions?.join(", ") ?? "everywhere"]);
  return choice(`Where ${place + 1}`, options, JSON.stringify(row.regions), (text) => typed(withRow(place, { regions: JSON.parse(text) })));
}

function leverRow(row, place) {
  const { series, times, regions } = state.study;
  const [number, periods] = [place + 1, times.map(({ time, label }) => [time, label])];
  const { kind } = series.find(({ name, concept }) => [name, concept].includes(row.name)) ?? {};
  const example = kind === "unmeasured" ? "large increase, or -1 sd" : "-40%, or large increase";
  const amount = html("input", {
    class: "amount",
    key: `Amount ${number}`,
    "aria-label": `Amount ${number}`,
    value: row.text,
    placeholder: row.byRegion ? "by region, as saved" : row.action === "change" ? example : "a number, or 3, 2.5, 2",
    autocomplete: "off",
    oninput: ({ target }) => typed(withRow(place, { text: target.value, byRegion: undefined })),
    onchange: () => drawing === place && showPad(),
  });
  const names = series.map(({ name, concept, title }) => [concept === row.name && !series.some((one) => one.name === concept) ? concept : name, title]);
  const toggle = () => {
    drawing = drawing === place ? null : place;
    build();
  };
  return html(
    "div",
    { class: "lever" },
    choice(`Lever ${number}`, names, row.name, (name) => rebuild(withRow(place, { name }))),
    select(`Action ${number}`, ACTIONS, row.action, (action) => rebuild(withRow(place, { action, byRegion: undefined }))),
    amount,
    button("Draw", toggle, { "aria-label": `Draw ${number}`, "aria-pressed": drawing === place }),
    button("×", () => rebuild({ rows: state.draft.rows.toSpliced(place, 1) }), { class: "quiet", "aria-label": `Remove line ${number}` }),
    html(
      "div",
      { class: "when" },
      "from",
      choice(`From ${number}`, [["", "the start"], ...periods], row.from, (from) => rebuild(withRow(place, { from }), drawing)),
      "to",
      choice(`To ${number}`, [["", "the end"], ...periods], row.to, (to) => typed(withRow(place, { to }))),
      regions.length > 1 && whereChoice(row, place),
    ),
    drawing === place && html("div", { id: "pad" }),
  );
}

/** The row's values, with one for each step of the forecast. */
function pathOf({ action, text, from, to }, times) {
  const given = action === "change" ? undefined : values(text);
  const [first, last] = [from, to].map((period) => times.findIndex(({ time }) => time === period));
  const start = Math.max(first, 0);
  return times.map((_, step) => {
    if (given === undefined || step < start || (last >= 0 && step > last)) return null;
    return Array.isArray(given) ? (given[step - start] ?? null) : given;
  });
}

const showPad = () =>
  attempt(async () => {
    const [place, { region }, { times, regions }] = [drawing, state, state.study];
    const { series } = await post("forecast", { region, series: [state.draft.rows[place].name] });
    if (drawing !== place || !state.draft) return;
    function changed(path) {
      const [row, first] = [state.draft.rows[place], Math.max(path.findIndex((value) => value !== null), 0)];
      // Levels differ from region to region, so a drawn path belongs to the one in view.
      const where = regions.length > 1 && series[0].kind !== "unmeasured" ? [region] : row.regions;
      const text = pathText(path.slice(first)).replace(/^[^,]+$/, "$&,");
      const drawn = { action: row.action === "observe" ? "observe" : "set", text, from: first ? times[first].time : "", to: "" };
      typed(withRow(place, { ...drawn, regions: where, byRegion: undefined }));
      const shown = { Action: drawn.action, Amount: text, From: drawn.from, To: "", Where: JSON.stringify(where) };
      for (const [label, value] of Object.entries(shown)) Object.assign(keyed($("#editor"), `${label} ${place + 1}`) ?? {}, { value });
    }
    const pad = sketchPad(series[0], times, pathOf(state.draft.rows[place], times), changed);
    fill($("#pad"), pad, hint("Drag across the shaded part, or use the arrow keys. Hollow points are left to the model."));
    if (document.activeElement.dataset.key === `Draw ${place + 1}`) pad.focus();
  });

function close(changes = {}) {
  update({ draft: null, ...changes });
  keyed($("#scenarios"), "New scenario")?.focus();
}

async function save(event) {
  event.preventDefault();
  const { draft } = state;
  const [name, { levers, fault }] = [draft.name.trim(), leversOf(draft)];
  const refusal = fault ?? (Object.keys(levers).length ? null : "Say how much something changes first.");
  if (refusal) return toast(refusal, { failed: true });
  const replacing = name === draft.saved?.name;
  if (await edit({ edit: "save_scenario", name, levers, stamp: replacing ? draft.saved.stamp : "" })) close({ compared: compare(name) });
}

function build() {
  const { draft, study } = state;
  const hadPad = document.activeElement.dataset.key === "pad";
  [built, builtFor] = [draft, study?.fit && JSON.stringify([study.series, study.times, study.regions, state.region])];
  if (!draft || !study?.fit) return fill($("#editor"));
  const oninput = ({ target }) => typed({ name: target.value });
  const name = html("input", { key: "name", "aria-label": "Scenario name", placeholder: "Name this scenario", value: draft.name, required: true, oninput });
  function addLine() {
    const free = study.series.findLast((one) => !state.draft.rows.some((row) => [one.name, one.concept].includes(row.name)));
    rebuild({ rows: [...state.draft.rows, newRow((free ?? study.series[0]).name)] });
    keyed($("#editor"), `Lever ${state.draft.rows.length}`).focus();
  }
  const remove = async () => (await edit({ edit: "delete_scenario", ...draft.saved })) && close();
  const actions = [
    button("Add a change", addLine),
    name,
    html("button", { class: "primary", key: "save" }, "Save"),
    draft.saved && button("Delete", remove, { class: "danger" }),
    button("Close", () => close()),
  ];
  const style = { "--ink": everyScenario().find(({ isDraft }) => isDraft).colour };
  fill($("#editor"), html("form", { "aria-label": "Scenario", style, onsubmit: save }, draft.rows.map(leverRow), html("div", { class: "row" }, actions)));
  if (hadPad) keyed($("#editor"), `Draw ${drawing + 1}`)?.focus();
  if (drawing !== null) showPad();
}

export function startEditor() {
  watch(["draft", "study", "region"], () => {
    const { draft, study, region } = state;
    if (draft !== built) drawing = null;
    if (draft !== built || builtFor !== JSON.stringify([study.series, study.times, study.regions, region])) build();
  });
}
