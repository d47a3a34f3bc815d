// Why the target moves, what would move it most, and the feedback loops.

import { post } from "../api.js";
import { $, button, hint, html, table } from "../dom.js";
import { capital } from "../format.js";
import { state, update } from "../state.js";
import { everyRun } from "./draft.js";
import { bar, panel, runChoice, targetChoice } from "./panel.js";

let chosen = null;
let refresh;

/** A path or a loop lights up in the graph when it is chosen. */
function traceable(label) {
  const route = label.split(" → ");
  const exists = (name) => state.study.concepts.some((concept) => concept.name === name);
  const traced = route.length === 1 ? [label, state.study.series.find(({ name }) => name === state.target).concept] : route;
  return route.every(exists) ? button(capital(label), () => update({ traced }), { class: "link" }) : capital(label);
}

function bars(headings, rows, total) {
  const shares = rows.map(({ share }) => share);
  const [least, most] = [Math.min(0, ...shares), Math.max(0, ...shares)];
  const cells = rows.map((row) => [traceable(row.label), row.value, bar(row.share, least, most), row.note].slice(0, headings.length));
  return table(headings, [...cells, ...(total ? [[html("b", {}, "In all"), html("b", {}, total), ""]] : [])], { class: "bars" });
}

async function draw() {
  const { target, region, compared, study } = state;
  const runs = everyRun();
  const usual = runs.find(({ isDraft }) => isDraft) ?? runs.find(({ scenario }) => scenario === compared.at(-1)) ?? runs[0];
  const run = runs.find(({ id }) => id === chosen) ?? usual;
  function choose(id) {
    chosen = id;
    refresh();
  }
  const heading = html("div", { class: "row heading" }, targetChoice(), runChoice(runs, run, choose));
  const check = run.scenario && (await post("forecast", { region, series: [], scenarios: [run.scenario] }));
  if (check?.scenarios[0].error) return [check.fit, heading, html("p", { class: "error" }, check.scenarios[0].error)];
  const answer = await post("why", { target, region, scenario: run.scenario });
  const loop = ({ loop, kind, sentence }) => html("li", {}, traceable(loop), hint(html("b", {}, `${capital(kind)}. `), sentence));
  return [
    answer.fit,
    heading,
    html("p", { class: "lead" }, answer.sentence),
    answer.parts.length > 0 && bars([run.scenario ? "Path" : "Cause", "#Change", ""], answer.parts, answer.total),
    answer.levers.length > 0 && [
      hint(answer.doubt),
      html("h3", {}, "What would move it most"),
      hint(`The effect by ${study.times.at(-1).label} of a lasting change of typical size${study.regions.length > 1 ? ", in a typical region" : ""}.`),
      bars(["Lever", "#Effect", "", answer.stepped ? "#Chance higher / lower" : "#Likely range"], answer.levers),
    ],
    html("h3", {}, "Feedback loops"),
    answer.loops.length ? html("ul", { class: "plain" }, answer.loops.map(loop)) : hint("The graph has none."),
  ];
}

export function startWhy() {
  refresh = panel("why", $("#why"), ["study", "region", "target"], draw);
}
