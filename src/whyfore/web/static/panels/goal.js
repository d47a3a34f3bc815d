// The chance of crossing a threshold, by region, and what it would take to meet a goal.

import { post } from "../api.js";
import { $, button, field, fill, hint, html, select, table } from "../dom.js";
import { attempt } from "../edits.js";
import { percent, unitOf } from "../format.js";
import { showing, state, update } from "../state.js";
import { draftOf, everyRun } from "./draft.js";
import { bar, notes, panel, runChoice, targetChoice } from "./panel.js";
import { openDraft } from "./scenarios.js";

const SIDES = [["at_least", "at least"], ["at_most", "at most"]];
const CHANCES = [0.5, 0.6, 0.7, 0.8, 0.9, 0.95].map((chance) => [String(chance), percent(chance)]);
const MOST_TICKED = 3;

const forms = new Map(); // what was typed for each target, which outlasts a new fit
let chosen = "baseline";
let refresh;

/** To begin with: the risk of a high value, and the goal of a low one. */
function firstForm({ baseline, whole, drivers, limits }) {
  const round = (value) => (whole ? Math.round(value) : Number(value.toPrecision(2)));
  const [low, high] = [round(baseline.q50.at(-1)), round(baseline.q75.at(-1))];
  const risk = { side: "at_least", value: high > low || !whole ? high : Math.min(low + 1, limits[1] ?? Infinity) };
  const levers = new Map(drivers.map((name, place) => [name, { on: place < MOST_TICKED, low: "", high: "" }]));
  return { at: "", risk, goal: { side: "at_most", value: low, probability: "0.8" }, levers, asked: false };
}

function threshold(label, held, changed) {
  const set = (key) => (value) => {
    held[key] = value;
    changed();
  };
  const oninput = ({ target }) => set("value")(target.value);
  const value = html("input", { type: "number", step: "any", required: true, key: label, "aria-label": label, value: held.value, oninput });
  return [select(`${label} side`, SIDES, held.side, set("side")), value];
}

function riskTable({ regions }) {
  const name = (region) => {
    const style = region === state.region ? "link current" : "link";
    return region === null ? "Whole study" : button(region, () => update({ region }), { class: style });
  };
  const rows = regions.map(({ region, chance, ever }) => [name(region), percent(chance), bar(chance), percent(ever)]);
  return table(["Region", "#Chance then", "", "#At any time by then"], rows, { class: "bars" });
}

function leverTable(levers, changed) {
  const rows = [...levers].map(([name, held]) => {
    const set = (key, property) => ({ target }) => {
      held[key] = target[property];
      changed();
    };
    const limit = (key, label, placeholder) =>
      html("input", { key: `${key} ${name}`, "aria-label": `${label} in ${name}`, value: held[key], placeholder, oninput: set(key, "value") });
    const tick = html("input", { type: "checkbox", key: `lever ${name}`, checked: held.on, onchange: set("on", "checked") });
    return [html("label", { class: "check" }, tick, name), limit("low", "Least change", "-3 sd"), limit("high", "Greatest change", "+3 sd")];
  });
  return table(["What may change", "Least change", "Greatest change"], rows, { class: "limits" });
}

function planCard(plan) {
  const open = () => openDraft(draftOf("", plan.scenario));
  return html(
    "div",
    { class: plan.reached ? "plan" : "plan missed" },
    html("p", { class: "lead" }, plan.sentence),
    notes(plan.notes),
    plan.changes.length > 0 && button("Open as a scenario", open),
  );
}

async function draw() {
  const { target, region, study } = state;
  const runs = everyRun();
  const run = runs.find(({ id }) => id === chosen) ?? runs[0];
  const { fit, series } = await post("forecast", { region, series: [target] });
  const { drivers } = study.series.find(({ name }) => name === target);
  const fresh = firstForm({ ...series[0], drivers });
  const form = forms.get(target) ?? fresh;
  form.levers = new Map(drivers.map((name) => [name, form.levers.get(name) ?? fresh.levers.get(name)]));
  forms.set(target, form);

  const question = ({ side, value }) => ({ target, region, scenario: run.scenario, at: form.at || null, [side]: Number(value) });
  const [risks, result] = [html("div", { class: "fitted" }), html("div", { class: "fitted", "aria-live": "polite" })];
  const turns = new Map();
  /** Only the latest question's answer is shown. */
  async function answer(element, path, body, show) {
    turns.set(element, body);
    const put = (content) => turns.get(element) === body && fill(element, content);
    async function ask() {
      const found = await post(path, body);
      if (put(show(found)) !== false && element.isConnected) showing("goal", found.fit);
    }
    await attempt(ask, (text) => put(html("p", { class: "error" }, text)));
  }
  const showRisk = () => (form.risk.value === "" ? fill(risks) : answer(risks, "risk", question(form.risk), riskTable));
  function forget() {
    form.asked = false;
    turns.delete(result);
    fill(result);
  }
  function seek(event) {
    event?.preventDefault();
    const limits = ({ low, high }) => (low.trim() || high.trim() ? [low.trim() || "-3 sd", high.trim() || "+3 sd"] : null);
    const levers = Object.fromEntries([...form.levers].filter(([, held]) => held.on).map(([name, held]) => [name, limits(held)]));
    form.asked = true;
    fill(result, hint("Searching…"));
    answer(result, "goal", { ...question(form.goal), levers, probability: Number(form.goal.probability) }, planCard);
  }
  await showRisk();
  if (form.asked) seek();

  const redrawn = (set) => (value) => {
    set(value);
    refresh();
  };
  const periods = study.times.map(({ time, label }, step) => [step === study.times.length - 1 ? "" : time, label]);
  const when = field("In", select("In", periods, form.at, redrawn((at) => (form.at = at))));
  function setChance(chance) {
    form.goal.probability = chance;
    forget();
  }
  const unit = html("small", {}, unitOf(series[0]));
  const goal = html(
    "form",
    { onsubmit: seek },
    html("div", { class: "row phrase" }, "To have it", threshold("Goal", form.goal, forget), `${region ? `in ${region}, ` : ""}with a chance of`, select("Chance", CHANCES, form.goal.probability, setChance)),
    leverTable(form.levers, forget),
    html("div", { class: "row" }, html("button", { class: "primary", key: "seek" }, "Find the smallest change"), hint("Limits such as -30%, 5 or 2 sd.")),
  );
  return [
    fit,
    html("div", { class: "row heading" }, targetChoice(), runChoice(runs, run, redrawn((id) => (chosen = id))), when),
    html("h3", {}, "How likely is it?"),
    html("div", { class: "row phrase" }, "The chance that it is", threshold("Threshold", form.risk, showRisk), unit),
    risks,
    html("h3", {}, "What would it take?"),
    drivers.length ? [goal, result] : hint("Nothing in the graph drives this series."),
  ];
}

export function startGoal() {
  refresh = panel("goal", $("#goal"), ["study", "region", "target"], draw);
}
