// The scenario in the editor: as rows of text while it is typed, and as levers for the server.

import { state } from "../state.js";

const COLOURS = 6;
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const SKIP = "_";

export const MOST_COMPARED = 5; // saved scenarios, beside the one in the editor

export const pathText = (path) =>
  path.slice(0, path.findLastIndex((value) => value !== null) + 1).map((value) => value ?? SKIP).join(", ");

function parts(text) {
  const [single, typed] = [/^[+-]?\d+,\d+$/, text.trim().replaceAll("−", "-")];
  // A comma between digits could mark thousands or decimals, so only one before a space parts two values.
  return single.test(typed) ? [typed] : typed.split(/[,;]?\s+|;/).map((part) => part.replace(/,$/, "")).filter(Boolean);
}

/** A number or a path; undefined if the text is neither. */
export function values(text) {
  const typed = parts(text);
  if (!typed.length || !typed.every((part) => part === SKIP || NUMBER.test(part))) return undefined;
  const path = typed.map((part) => (part === SKIP ? null : Number(part)));
  return path.length > 1 || text.trim().endsWith(",") || path[0] === null ? path : path[0];
}

function rowOf(name, { from = "", to = "", regions = null, ...lever }) {
  const [[action, value]] = Object.entries(lever);
  const row = { name, action, from, to, regions };
  if (Array.isArray(value)) return { ...row, text: pathText(value) + (value.length === 1 ? "," : "") };
  return typeof value === "object" ? { ...row, text: "", byRegion: value } : { ...row, text: String(value) };
}

export const newRow = (name) => ({ name, action: "change", text: "", from: "", to: "", regions: null });

/** `saved` is the name and the stamp of the scenario that the draft would replace. */
export const draftOf = (name, levers, saved = null) => ({
  name,
  rows: Object.entries(levers).map((pair) => rowOf(...pair)),
  saved,
  touched: !saved,
});

/** The levers of the rows that are filled in, and what is wrong with them if anything is. */
export function leversOf({ rows }) {
  const levers = new Map();
  let fault = null;
  for (const { name, action, text, byRegion, from, to, regions } of rows) {
    if (!text.trim() && !byRegion) continue;
    const change = NUMBER.test(text.trim()) ? Number(text) : text.trim();
    const value = byRegion ?? (action === "change" ? change : values(text));
    if (levers.has(name)) fault = `Two lines change ${name}. Keep one.`;
    else if (value === undefined) fault = `For ${name}, give a number such as 1200.5, or a path such as 3, 2.5, 2.`;
    else levers.set(name, { [action]: value, ...(from && { from }), ...(to && { to }), ...(regions && { regions }) });
  }
  return { levers: Object.fromEntries(levers), fault };
}

/** Each saved scenario, with the draft in place of its own or at the end. `scenario` is as the server takes it. */
export function everyScenario() {
  const { study, draft } = state;
  const all = study.scenarios.map(({ name }) => ({ id: `saved ${name}`, name, scenario: name }));
  if (draft) {
    const place = all.findIndex(({ name }) => name === draft.saved?.name);
    const { levers, fault } = leversOf(draft);
    const scenario = Object.keys(levers).length && !fault ? levers : null;
    all[place < 0 ? all.length : place] = { id: "draft", name: draft.name || "Untitled", scenario, fault, isDraft: true };
  }
  return all.map((one, place) => ({ ...one, colour: `var(--scenario-${place % COLOURS})` }));
}

/** The baseline, and every scenario that can be run. */
export const everyRun = () => [
  { id: "baseline", name: "Baseline", scenario: null },
  ...everyScenario().filter(({ scenario }) => scenario),
];
