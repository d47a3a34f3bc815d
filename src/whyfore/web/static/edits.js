// Sends edits, and says what came of them.

import { post, Refusal, upload } from "./api.js";
import { $, button, fill, html } from "./dom.js";
import { state } from "./state.js";
import { sync } from "./sync.js";

const TOAST_MILLISECONDS = 7000;
let timer = null;

export function toast(text, { failed = false, lasting = failed, action = null } = {}) {
  const close = () => fill($("#toast"));
  const dismiss = button("×", close, { "aria-label": "Dismiss" });
  fill($("#toast"), html("div", { class: failed ? "failed" : null }, html("span", {}, text), action, dismiss));
  clearTimeout(timer);
  if (!lasting) timer = setTimeout(close, TOAST_MILLISECONDS);
}

/** Whether `work` succeeded. If it was refused, `tell` is given the reason. */
export async function attempt(work, tell = (text) => toast(text, { failed: true })) {
  try {
    await work();
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    tell(error.message);
    return false;
  }
}

export async function edit(change, tell) {
  const made = await attempt(async () => {
    const { done, status } = await post("edits", change);
    const verb = { undo: "Undone", redo: "Redone" }[change.edit] ?? "Saved";
    const undo = () => edit({ edit: "undo", stamp: done });
    toast(`${verb}: ${done}`, { action: verb !== "Undone" && status.undo === done && button("Undo", undo) });
  }, tell);
  await sync();
  return made;
}

/** `way` is "undo" or "redo". */
export const replay = (way) => state.status?.[way] && edit({ edit: way, stamp: state.status[way] });

export async function addFiles(files) {
  const [added, refused] = [[], []];
  for (const file of files) {
    toast(`Reading ${file.name}…`, { lasting: true });
    if (await attempt(() => upload(file), (text) => refused.push(text))) added.push(file.name);
    sync();
  }
  const said = [...(added.length ? [`Added ${added.join(", ")}.`] : []), ...refused];
  if (said.length) toast(said.join(" "), { failed: refused.length > 0 });
}
