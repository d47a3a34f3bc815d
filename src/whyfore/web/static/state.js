// What the page shows. The choices live in the address, so that a reload or a bookmark keeps them.

const KEPT = ["tab", "region", "target", "selected", "compared", "part", "measure"];

export const state = {
  status: null, // from /api/status
  study: null, // from /api/study
  graph: null, // from /api/graph
  tab: "whatif",
  region: null,
  target: null,
  selected: null, // { concept } or { cause, effect }
  traced: null, // the concepts along a path or a loop
  part: null, // the query for a part of the graph
  compared: null, // the names of the saved scenarios on the charts
  draft: JSON.parse(sessionStorage.getItem("draft")), // the scenario in the editor
  measure: "level",
  shown: {}, // the fit behind each view
  ...remembered(),
};

const watchers = [];

function remembered() {
  try {
    const kept = JSON.parse(decodeURIComponent(location.hash.slice(1)));
    return Object.fromEntries(Object.entries(kept).filter(([key]) => KEPT.includes(key)));
  } catch {
    return {};
  }
}

export function update(changes) {
  const changed = Object.keys(changes).filter((key) => state[key] !== changes[key]);
  Object.assign(state, changes);
  if (changed.includes("draft")) sessionStorage.setItem("draft", JSON.stringify(state.draft));
  if (changed.some((key) => KEPT.includes(key))) {
    const kept = KEPT.filter((key) => state[key] !== null).map((key) => [key, state[key]]);
    history.replaceState(null, "", `#${encodeURIComponent(JSON.stringify(Object.fromEntries(kept)))}`);
  }
  for (const { keys, react } of watchers) if (keys.some((key) => changed.includes(key))) react();
}

export const watch = (keys, react) => watchers.push({ keys, react });

export const inspect = (selected) => update({ selected, traced: null, tab: "evidence" });

export const showing = (view, fit) => update({ shown: { ...state.shown, [view]: fit } });
