// The bar at the top: the region, which fit is on screen, and what acts on the whole study.

import { address, request } from "./api.js";
import { $, button, fill, html } from "./dom.js";
import { addFiles, attempt, replay } from "./edits.js";
import { state, update, watch } from "./state.js";

const FORMATS = { png: "Picture (PNG)", svg: "Drawing (SVG)", xlsx: "Excel workbook", graphml: "GraphML", dot: "Graphviz DOT", json: "Kumu JSON" };

/** The oldest fit behind anything in view, so that the label never promises more than the screen holds. */
function fitOnScreen() {
  const fits = [state.shown.graph, state.shown[state.tab]].filter(Boolean).sort((a, b) => a.number - b.number);
  const [shown, latest] = [fits[0], state.status.fit];
  return shown && { ...shown, current: Boolean(latest?.current) && shown.key === latest.key };
}

function describe(fit, { work, problem }) {
  if (!fit) return ["none", work ? { reading: "Reading the study…" }[work.kind] ?? "Fitting…" : "No fit", ""];
  if (!fit.current) return ["stale", "Earlier fit", problem ? "from before the problem" : "taking in the change…"];
  if (fit.kind === "full") return fit.converged ? ["full", "Full fit", ""] : ["quick", "Full fit", "not converged: numbers are rough"];
  const done = work?.step === "Fitting" ? ` ${Math.round(100 * work.done)}%` : "";
  return ["quick", "Quick fit", work?.kind === "full" ? `approximate · full fit under way${done}` : "approximate"];
}

const say = (element, text) => element.textContent !== text && (element.textContent = text);

function showStatus() {
  const { status } = state;
  if (!status) return;
  const fit = fitOnScreen();
  const [kind, name, detail] = describe(fit, status);
  Object.assign($("#fit").dataset, { kind, number: fit?.number ?? 0, busy: Boolean(status.work) });
  say($("#fit b"), name);
  say($("#fit span"), detail);
  document.body.classList.toggle("stale", kind === "stale");
  say($("#problem"), status.problem ?? "");
  $("#problem").hidden = !status.problem;
  for (const way of ["undo", "redo"]) Object.assign($(`#${way}`), { disabled: !status[way], title: status[way] ?? "" });
  $("#export").disabled = !status.fit?.current;
  $("#briefing").ariaDisabled = !status.fit?.current;
}

function showStudy() {
  const { title, regions } = state.study;
  document.title = `${title} · Whyfore`;
  Object.assign($("#title"), { textContent: title, title });
  $("#region-choice").hidden = regions.length < 2;
  fill($("#region"), regions.map((value) => html("option", { value, selected: value === state.region }, value)));
}

async function download(format) {
  $("#exports").hidePopover();
  const response = await request(address("export", { format, region: state.region }));
  const href = URL.createObjectURL(await response.blob());
  html("a", { href, download: `${state.study.title}.${format}` }).click();
  URL.revokeObjectURL(href);
}

export function startHeader() {
  watch(["status", "shown", "tab"], showStatus);
  watch(["study", "region"], showStudy);
  $("#region").onchange = (event) => update({ region: event.target.value });
  for (const way of ["undo", "redo"]) $(`#${way}`).onclick = () => replay(way);
  $("#briefing").onclick = () => Boolean(state.status?.fit?.current);
  fill($("#exports"), Object.entries(FORMATS).map(([format, label]) => button(label, () => attempt(() => download(format)))));
  $("#add-files").onclick = () => $("#files").click();
  $("#files").onchange = ({ target }) => {
    addFiles([...target.files]);
    target.value = "";
  };
  const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => carriesFiles(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    addFiles([...event.dataTransfer.files]);
  });
}
