// The selected edge or concept; with none, every edge and all that was left out.

import { get } from "../api.js";
import { addEdge, linkIndicator, mergeConcept } from "../dialogs.js";
import { $, button, fold, hint, html, table } from "../dom.js";
import { edit } from "../edits.js";
import { capital, counted, edgeName, signed, WAYS } from "../format.js";
import { state, update, watch } from "../state.js";
import { edgeAccount } from "./edge.js";
import { bar, link, panel } from "./panel.js";
import { newScenario } from "./scenarios.js";

const MOST_PHRASES = 40;

function edgeTable(heading, edges, label = edgeName) {
  const ranked = edges.toSorted((a, b) => Math.abs(b.mean) - Math.abs(a.mean));
  const reach = Math.max(0.5, Math.abs(ranked[0].mean));
  const rows = ranked.map((edge) => [
    [
      link({ cause: edge.cause, effect: edge.effect }, label(edge)),
      edge.conflict && html("span", { class: "tag flag" }, "data disagree"),
      edge.dashed && html("span", { class: "tag" }, "words only"),
    ],
    edge.mean === null ? WAYS[edge.polarity][0] : signed(edge.mean, 0.1),
    html("div", { class: WAYS[edge.direction][0] }, bar(edge.mean, -reach, reach)),
    edge.sentences,
  ]);
  return table([heading, "#Strength", "", "#Sentences"], rows, { class: "bars fitted" });
}

function leftOut({ left_out: edges, left_out_count: count, concepts }) {
  const known = new Set(concepts.map(({ name }) => name));
  const rows = edges.map(({ cause, effect, polarity, sentences, removed }) => {
    const key = edgeName({ cause, effect });
    const restore = () => edit({ edit: "set_edge", cause, effect, polarity: polarity || null, stamp: "" });
    const bringIn = (concept) =>
      button(`Bring in ${concept}`, () => edit({ edit: "keep_concept", concept }), { class: "link", key: `${concept} for ${key}` });
    const actions = removed
      ? button("Restore", restore, { class: "link", key: `restore ${key}` })
      : [cause, effect].filter((name) => !known.has(name)).map(bringIn);
    return [[key, removed && html("span", { class: "tag" }, "removed")], WAYS[polarity][0], sentences, html("div", { class: "stack" }, actions)];
  });
  const advice = hint("These are not fitted: you removed them, or they lie on no well-supported path between the study's concepts.");
  return edges.length > 0 && fold("left out", `${counted(count, "edge")} left out`, advice, table(["Edge", "", "#Sentences", ""], rows));
}

function overview({ graph, study, region }) {
  return [
    html("h2", { tabindex: -1 }, `${counted(study.concepts.length, "concept")} and ${counted(graph.edges.length, "edge")}`),
    hint(`Choose an edge, here or in the graph, for its sentences. Strengths are in standard deviations${region ? `, in ${region}` : ""}.`),
    graph.edges.length > 0 && edgeTable("Edge", graph.edges),
    leftOut(study),
  ];
}

function conceptAccount({ name, phrases }, { graph, study }) {
  const [causes, effects] = ["effect", "cause"].map((end) => graph.edges.filter((edge) => edge[end] === name));
  const indicators = study.indicators.filter(({ concept }) => concept === name);
  const series = study.series.find(({ concept }) => concept === name);
  const part = (label, query) => button(label, () => update({ part: query }));
  const actions = [
    series && button("Forecast", () => update({ target: series.name, tab: "whatif" })),
    series && button("What if it changed?", () => newScenario(series.name)),
    button("Add edge", () => addEdge(name)),
    study.indicators.length > 0 && button("Link an indicator", () => linkIndicator({ concept: name })),
    study.concepts.length > 1 && button("Merge", () => mergeConcept(name)),
  ];
  const parts = [
    part("Neighbours", { upstream: name, downstream: name, depth: 1 }),
    part("Upstream", { upstream: name }),
    part("Downstream", { downstream: name }),
  ];
  const measures = indicators.map((one) => one.name + (one.direction < 0 ? " (which falls as it rises)" : "")).join(", ");
  const phrase = ({ phrase, sign }) => html("span", { class: "tag" }, phrase, sign < 0 && " (opposite)");
  return [
    html("h2", { tabindex: -1 }, capital(name)),
    html("p", { class: "lead" }, measures ? `Measured by ${measures}.` : "No indicator measures it."),
    html("div", { class: "row" }, actions),
    html("div", { class: "row phrase" }, "Draw only its", html("div", { class: "joined" }, parts)),
    causes.length > 0 && edgeTable("Driven by", causes, ({ cause }) => cause),
    effects.length > 0 && edgeTable("Drives", effects, ({ effect }) => effect),
    phrases.length > 0 && [
      html("h3", {}, "In the reports' words"),
      html("p", { class: "tags" }, phrases.slice(0, MOST_PHRASES).map(phrase), phrases.length > MOST_PHRASES && `and ${phrases.length - MOST_PHRASES} more`),
    ],
  ];
}

async function draw() {
  const { graph, study, selected, region } = state;
  if (!graph) return [null];
  const back = button("← All edges", () => update({ selected: null }), { class: "link back" });
  const concept = study.concepts.find(({ name }) => name === selected?.concept);
  if (concept) return [graph.fit, back, conceptAccount(concept, state)];
  if (!graph.edges.some(({ cause, effect }) => cause === selected?.cause && effect === selected?.effect)) {
    return [graph.fit, overview(state)];
  }
  const edge = await get("edge", { ...selected, region });
  return [edge.fit, back, edgeAccount(edge)];
}

export function startEvidence() {
  // It follows the graph, which follows the study, so it never asks for an edge that has just gone.
  panel("evidence", $("#evidence"), ["selected", "graph"], draw, { needsFit: false });
  watch(["selected"], () => $("#evidence").scrollTo({ top: 0 }));
}
