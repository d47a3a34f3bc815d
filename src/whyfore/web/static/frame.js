// The tabs, the divider between the two halves, and the keys that work everywhere.

import { $ } from "./dom.js";
import { replay } from "./edits.js";
import { state, update, watch } from "./state.js";

const TABS = ["whatif", "why", "goal", "evidence", "sources"];
const [MANY_CONCEPTS, WIDE_PERCENT] = [30, 58];
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

function showTab() {
  const focusIsLost = TABS.some((tab) => tab !== state.tab && $(`#${tab}`).contains(document.activeElement));
  for (const tab of TABS) {
    Object.assign($(`#tab-${tab}`), { ariaSelected: tab === state.tab, tabIndex: tab === state.tab ? 0 : -1 });
    $(`#${tab}`).hidden = tab !== state.tab;
  }
  if (focusIsLost) $(`#tab-${state.tab}`).focus();
}

function openTab(tab) {
  update({ tab, traced: null });
  $(`#tab-${tab}`).focus();
}

function divideAt(percent) {
  const divider = $("#divider");
  divider.ariaValueNow = Math.round(Math.min(Math.max(percent, divider.ariaValueMin), divider.ariaValueMax));
  $("main").style.setProperty("--map", `${divider.ariaValueNow}%`);
}

function onKey(event) {
  if (event.target.closest("input:not([type=checkbox]), select, dialog") || event.altKey) return;
  if (event.ctrlKey || event.metaKey) {
    if (event.key.toLowerCase() !== "z") return;
    replay(event.shiftKey ? "redo" : "undo");
  } else if (event.key === "/") $("#search").focus();
  else if (TABS[event.key - 1]) openTab(TABS[event.key - 1]);
  else {
    if (event.key === "Escape" && !$(":popover-open")) update({ selected: null, traced: null });
    return;
  }
  event.preventDefault();
}

export function startFrame() {
  if (!TABS.includes(state.tab)) state.tab = TABS[0];
  watch(["tab"], showTab);
  showTab();
  for (const tab of TABS) $(`#tab-${tab}`).onclick = () => openTab(tab);
  $("#tabs").onkeydown = ({ key }) => {
    if (STEPS[key]) openTab(TABS.at((TABS.indexOf(state.tab) + STEPS[key]) % TABS.length));
  };
  watch(["study"], () => {
    const chosen = $("main").style.getPropertyValue("--map");
    if (!chosen && state.study.concepts.length > MANY_CONCEPTS) divideAt(WIDE_PERCENT);
  });
  const divider = $("#divider");
  divider.onpointerdown = (event) => divider.setPointerCapture(event.pointerId);
  divider.onpointermove = (event) => {
    if (divider.hasPointerCapture(event.pointerId)) divideAt((100 * event.clientX) / innerWidth);
  };
  divider.onkeydown = ({ key }) => {
    if (STEPS[key]) divideAt(Number(divider.ariaValueNow) + 4 * STEPS[key]);
  };
  addEventListener("keydown", onKey);
}
