// The graph: what is drawn, what stands out, and how the keyboard moves through it.

import { get, inTurn } from "../api.js";
import { addEdge } from "../dialogs.js";
import { $, fill } from "../dom.js";
import { attempt } from "../edits.js";
import { inspect, showing, state, update, watch } from "../state.js";
import { conceptMark, edgeMark, key } from "./marks.js";
import { Viewport } from "./viewport.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const [ZOOM, PAN_PIXELS, CROWDED_EDGES, SETTLE_MILLISECONDS] = [1.3, 80, 40, 300];

let viewport;
let items = []; // each with `is` (as `state.selected` has it), its `element`, and its place
let drawnPart = null;

const same = (a, b) => Boolean(a && b) && a.concept === b.concept && a.cause === b.cause && a.effect === b.effect;

function item(is, [x, y], draw) {
  const element = draw({
    key: JSON.stringify(is),
    role: "button",
    tabindex: -1,
    onclick: () => inspect(is),
    onpointerenter: () => emphasise(is),
    onpointerleave: () => emphasise(),
  });
  return { is, x, y, element };
}

const load = inTurn(() =>
  attempt(async () => {
    const { part, region } = state;
    const [width, height] = [$("#graph").clientWidth || 1, $("#graph").clientHeight || 1];
    const graph = await get("graph", { region, width, height, ...part });
    const edges = graph.edges.filter((edge) => edge.route);
    items = [
      ...edges.map((edge) => item({ cause: edge.cause, effect: edge.effect }, edge.route.middle, (own) => edgeMark(edge, own))),
      ...graph.concepts.map((box) => item({ concept: box.name }, [box.x, box.y], (own) => conceptMark(box, own))),
    ];
    fill($("#scene"), items.map(({ element }) => element));
    fill($("#key"), key(graph));
    $("#graph").classList.toggle("crowded", edges.length > CROWDED_EDGES);
    $("#whole-graph").hidden = !part;
    viewport.resize(graph, part !== drawnPart);
    drawnPart = part;
    update({ graph });
    emphasise();
    showing("graph", graph.fit);
  }),
);

/** Fade all but a traced path, or else the pointed or selected thing with its neighbours. */
function emphasise(pointed) {
  const [focus, path] = [pointed ?? (state.tab === "evidence" ? state.selected : null), pointed ? null : state.traced];
  const chosen = ({ cause, effect }) =>
    path
      ? path.some((name, place) => name === cause && path[place + 1] === effect)
      : same(focus, { cause, effect }) || [cause, effect].includes(focus?.concept);
  const edges = new Set(items.filter(({ is }) => is.cause && chosen(is)));
  const concepts = new Set([...(path ?? [focus?.concept]), ...[...edges].flatMap(({ is }) => [is.cause, is.effect])]);
  const lit = (one) => (one.is.cause ? edges.has(one) : concepts.has(one.is.concept));
  $("#graph").classList.toggle("focused", items.some(lit));
  for (const one of items) {
    one.element.classList.toggle("lit", lit(one));
    one.element.classList.toggle("selected", same(one.is, state.selected));
  }
}

/** Show where a concept or an edge is, in the whole graph if the part in view lacks it. */
export async function locate(is) {
  if (!items.some((one) => same(one.is, is))) {
    update({ part: null });
    await load();
  }
  const found = items.find((one) => same(one.is, is));
  if (found) viewport.reveal(found.x, found.y);
}

function nearest(from, [towardX, towardY]) {
  const cost = ({ x, y }) => {
    const along = (x - from.x) * towardX + (y - from.y) * towardY;
    return along > 0 ? along + 2 * Math.abs((x - from.x) * towardY - (y - from.y) * towardX) : Infinity;
  };
  return items.reduce((best, one) => (cost(one) < cost(best) ? one : best), from);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const [arrow, current] = [ARROWS[event.key], items.find(({ element }) => element === document.activeElement)];
  if (arrow && event.shiftKey) viewport.pan(-PAN_PIXELS * arrow[0], -PAN_PIXELS * arrow[1]);
  else if (arrow && items.length) {
    const next = current ? nearest(current, arrow) : (items.find(({ is }) => same(is, state.selected)) ?? items.at(-1));
    next.element.focus({ preventScroll: true });
    viewport.reveal(next.x, next.y);
    emphasise(next.is);
  } else if (["Enter", " "].includes(event.key) && current) inspect(current.is);
  else if (["+", "="].includes(event.key)) viewport.zoom(ZOOM);
  else if (event.key === "-") viewport.zoom(1 / ZOOM);
  else if (event.key === "0") viewport.fit();
  else return;
  event.preventDefault();
}

function explainAbsence() {
  const reading = state.status?.work?.kind === "reading";
  $("#no-graph").hidden = Boolean(state.graph?.concepts.length);
  $("#no-graph").textContent = reading ? "Reading the reports and tables…" : "Drop reports and tables here, or add an edge.";
}

export function startGraph() {
  viewport = new Viewport($("#graph"), $("#scene"));
  watch(["study", "region", "part"], load);
  let settling = null;
  const layOutAgain = () => {
    clearTimeout(settling);
    settling = state.graph && setTimeout(load, SETTLE_MILLISECONDS);
  };
  new ResizeObserver(layOutAgain).observe($("#map"));
  watch(["selected", "traced", "tab"], () => emphasise());
  watch(["status", "graph"], explainAbsence);
  $("#graph").onkeydown = onKey;
  $("#graph").addEventListener("focusout", () => emphasise());
  $("#graph").onclick = ({ target }) => {
    if (target === $("#graph")) update({ selected: null, traced: null });
  };
  $("#zoom-in").onclick = () => viewport.zoom(ZOOM);
  $("#zoom-out").onclick = () => viewport.zoom(1 / ZOOM);
  $("#zoom-fit").onclick = () => viewport.fit();
  $("#whole-graph").onclick = () => update({ part: null });
  $("#add-edge").onclick = () => state.study && addEdge(state.selected?.concept);
}
