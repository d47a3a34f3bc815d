// One edge: what the words and the data say of it, its sentences, and the ways to change it.

import { beliefsChart, regionsChart } from "../charts/beliefs.js";
import { restateEdge } from "../dialogs.js";
import { button, fold, hint, html } from "../dom.js";
import { edit } from "../edits.js";
import { capital, counted, edgeName } from "../format.js";
import { state } from "../state.js";

const STANDINGS = { stated: "stated by you", "single-source": "one independent source", corroborated: "sources agree", contested: "sources disagree" };
const OPEN_SENTENCES = 4;

function tags(edge) {
  const plain = [
    edge.words?.direction ? `${edge.words.size} effect` : null,
    STANDINGS[edge.standing],
    edge.adjective && `said to be ${edge.adjective}`,
    edge.delay !== null && `delay of ${counted(edge.delay, state.study.step ?? "step")}`,
    edge.fixed && "fixed: data cannot move it",
    edge.curved && "curved",
  ];
  const flags = [edge.row?.conflict && "the data disagree with the words", edge.row?.words_only && "rests on words alone"];
  const tag = (kind) => (text) => text && html("span", { class: kind }, text);
  return html("p", { class: "tags" }, plain.map(tag("tag")), flags.map(tag("tag flag")));
}

/** The sentence, with its cause and its effect marked. */
function marked({ sentence, cause, effect }) {
  const phrases = [cause, effect].filter(Boolean).sort((a, b) => b.length - a.length);
  if (!phrases.length) return sentence;
  const pattern = new RegExp(`(${phrases.map((phrase) => phrase.replace(/[^\p{L}\p{N}\s]/gu, ".")).join("|")})`, "i");
  return sentence.split(pattern).map((part, place) => (place % 2 ? html("mark", {}, part) : part));
}

function quotation(statement) {
  const { sentence, document, page, hedged } = statement;
  const reject = () => edit({ edit: "reject_sentence", sentence });
  const source = [document, page && `page ${page}`, hedged && "with doubt"].filter(Boolean).join(" · ");
  const action = sentence && button("Reject", reject, { class: "link danger", key: `reject ${sentence}`, title: "Take no evidence from this sentence" });
  return html("blockquote", {}, html("p", {}, marked(statement)), html("footer", {}, html("cite", {}, source), action));
}

function side({ says, count, sentences }) {
  const rest = sentences.slice(OPEN_SENTENCES);
  return [
    html("h3", {}, says, " ", html("small", {}, counted(count, "sentence"))),
    sentences.slice(0, OPEN_SENTENCES).map(quotation),
    rest.length > 0 && fold(says, counted(rest.length, "more sentence"), rest.map(quotation)),
    count > sentences.length && hint("A run lists the rest in out/statements.csv."),
  ];
}

function fitted({ beliefs, words, regions }) {
  const entry = (term, text) => [html("dt", {}, term), html("dd", {}, text)];
  return html(
    "div",
    { class: "fitted" },
    beliefsChart(beliefs),
    hint(`The lasting effect${regions.length ? ` in ${state.region}` : ""}, in standard deviations of the effect for one of the cause.`),
    html("dl", {}, entry("Words", words.words), entry("Data", words.data), entry("Result", words.result)),
    regions.length > 0 && fold("regions", "In each region", regionsChart(regions, beliefs.reach, state.region)),
  );
}

export function edgeAccount(edge) {
  const { cause, effect, stamp } = edge;
  const change = (kind) => () => edit({ edit: kind, cause, effect, stamp });
  const actions = [
    button("Flip", change("flip_edge"), { title: `State that it ${edge.polarity > 0 ? "lowers" : "raises"} ${effect}` }),
    button("Restate", () => restateEdge(edge), { title: "State its direction, size or delay" }),
    button("Remove", change("remove_edge"), { class: "danger" }),
  ];
  return [
    html("div", { class: "row heading" }, html("h2", { tabindex: -1 }, capital(edgeName(edge))), html("div", { class: "row end" }, actions)),
    edge.words && html("p", { class: "lead" }, `${edge.words.claim}.`),
    tags(edge),
    edge.beliefs ? fitted(edge) : html("div", { class: "waiting" }, hint("Its strength appears with the next fit.")),
    edge.sides.length ? edge.sides.map(side) : hint("No sentence in the reports bears on this edge."),
  ];
}
