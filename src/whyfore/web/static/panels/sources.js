// What the study is made from: its notes, indicators and reports.

import { linkIndicator } from "../dialogs.js";
import { $, button, fold, hint, html, table } from "../dom.js";
import { edit } from "../edits.js";
import { counted } from "../format.js";
import { state } from "../state.js";
import { link, notes, panel } from "./panel.js";

function question({ text, indicator, concept }) {
  const answer = () => linkIndicator({ name: indicator, concept });
  return html("p", { class: "note" }, text, " ", button("Answer", answer, { class: "link", key: text }));
}

function indicatorTable(indicators) {
  const rows = indicators.map((one) => [
    [one.name, " ", html("small", {}, one.unit)],
    [
      link({ concept: one.concept }),
      one.direction < 0 && html("span", { class: "tag" }, "falls as it rises"),
      one.guessed && html("span", { class: "tag flag" }, "matched by name"),
    ],
    button("Change", () => linkIndicator(one), { class: "link", "aria-label": `Change the link of ${one.name}` }),
  ]);
  return table(["Indicator", "Measures", "#"], rows);
}

function reportTable(reports) {
  const rows = reports.map(({ name, statements, used, unread }) => [[name, unread && html("p", { class: "error" }, unread)], statements, used]);
  return table(["Report", "#Statements", "#In the graph"], rows);
}

function draw() {
  const { study } = state;
  const rejected = study.rejected.map((sentence) => {
    const restore = button("Restore", () => edit({ edit: "restore_sentence", sentence }), { class: "link", key: sentence });
    return html("blockquote", {}, html("p", {}, sentence), html("footer", {}, restore));
  });
  return [
    study.fit,
    html("h2", { tabindex: -1 }, study.title),
    study.description && html("p", {}, study.description),
    notes(study.notes),
    study.questions.map(question),
    html("h3", {}, "Indicators"),
    study.indicators.length ? indicatorTable(study.indicators) : hint("There are no data, so every result rests on words alone."),
    html("h3", {}, "Reports"),
    study.reports.length ? reportTable(study.reports) : hint("There are none."),
    rejected.length > 0 && fold("rejected", counted(rejected.length, "rejected sentence"), rejected),
    html("div", { class: "drop" }, "Drop reports or tables anywhere on this page, or ", button("choose files", () => $("#files").click(), { class: "link" })),
  ];
}

export function startSources() {
  panel("sources", $("#sources"), ["study"], draw, { needsFit: false });
}
