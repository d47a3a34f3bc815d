// The forecasts: the target in a large chart with its sentences and numbers, and the other series in small ones.

import { post } from "../api.js";
import { BASELINE, fanChart, reading, runsOf } from "../charts/fan.js";
import { $, button, fold, hint, html, table } from "../dom.js";
import { counted, unitOf } from "../format.js";
import { state, update } from "../state.js";
import { everyScenario } from "./draft.js";
import { notes, panel, targetChoice } from "./panel.js";

const MORE_CHARTS = 24;
let most = 13;
let refresh;

const said = ({ colour }, ...text) => html("p", { class: "swatched", style: { "--ink": colour } }, html("span", {}, text));

function sentences(target, scenarios) {
  const own = scenarios.map((one, place) => {
    const sentence = target.scenarios[place]?.sentence ?? `It leaves ${target.name} as in the baseline here.`;
    return !one.error && one.asks && said(one, html("b", {}, one.name), html("small", {}, ` (${one.asks}). `), sentence);
  });
  return html("div", { class: "sentences" }, said(BASELINE, target.sentence), own);
}

/** They lie over the chart, so that they are in view while typing and move nothing. */
function faults(scenarios) {
  const fault = ({ name, error }) => error && html("p", { class: "error" }, html("b", {}, `${name}: `), error);
  return html("div", { class: "faults", role: "alert" }, scenarios.map(fault));
}

function numbers(series, runs, measure, times) {
  const cell = ([middle, range]) => [html("b", {}, middle), " ", html("small", {}, range)];
  const rows = times.map(({ label }, step) => [label, ...runs.map((run) => cell(reading(series, run, step, measure)))]);
  return fold("numbers", "The numbers, with their 80% ranges", table(["", ...runs.map(({ name }) => `#${name}`)], rows));
}

function legend(series, runs, measure) {
  if (series.kind === "unmeasured") return "In standard deviations, where 0 is its usual level. The outer band holds it 8 times in 10.";
  if (series.stepped && measure === "level") return "A darker cell is a likelier level, and a line is the average.";
  const bands = runs.length > 1 ? "its band holds the outcome 8 times in 10" : "the bands hold the outcome 5 and 8 times in 10";
  return `A line is the ${series.stepped ? "average" : "median"}${measure === "level" ? "" : " difference from the baseline"}, and ${bands}.`;
}

function smallChart(series, scenarios, measure, times) {
  const runs = runsOf(series, scenarios, measure);
  function enlarge() {
    update({ target: series.name });
    $("#whatif").scrollTo({ top: 0 });
  }
  const title = button(series.title, enlarge, { class: "link", key: `chart ${series.name}` });
  const caption = html("figcaption", {}, title, " ", html("small", {}, unitOf(series)));
  return runs.length > 0 && html("figure", {}, caption, fanChart(series, runs, measure, times));
}

async function draw() {
  const { region, study, compared } = state;
  const chosen = everyScenario().filter(({ name, isDraft }) => isDraft || compared.includes(name));
  const answer = await post("forecast", { region, most, target: state.target, scenarios: chosen.map((one) => one.scenario) });
  const scenarios = chosen.map((one, place) => ({ ...one, ...answer.scenarios[place], ...(one.fault && { error: one.fault }) }));
  const [target, ...others] = answer.series;
  const anyMoved = answer.series.some((series) => series.scenarios.some(Boolean));
  const measure = anyMoved && state.measure === "difference" ? "difference" : "level";
  const runs = runsOf(target, scenarios, measure);
  const switchTo = (label, to) => button(label, () => update({ measure: to }), { "aria-pressed": measure === to, disabled: !anyMoved });
  const measures = html("div", { class: "joined" }, switchTo("Levels", "level"), switchTo("Differences", "difference"));
  function showMore() {
    most += MORE_CHARTS;
    refresh();
  }
  return [
    answer.fit,
    html("div", { class: "row heading" }, targetChoice(), html("small", {}, unitOf(target)), measures),
    faults(scenarios),
    fanChart(target, runs, measure, study.times, { class: "large" }),
    hint(legend(target, runs, measure)),
    sentences(target, scenarios),
    notes([...new Set(scenarios.flatMap((one) => one.notes.map((note) => (scenarios.length > 1 ? `${one.name}: ${note}` : note))))]),
    runs.length > 0 && numbers(target, runs, measure, study.times),
    html("div", { class: "multiples" }, others.map((series) => smallChart(series, scenarios, measure, study.times))),
    answer.more > 0 && button(`Show more of the ${counted(answer.more, "other")}`, showMore, { key: "more" }),
  ];
}

export function startOutlook() {
  refresh = panel("whatif", $("#outlook"), ["study", "region", "target", "compared", "draft", "measure"], draw);
}
