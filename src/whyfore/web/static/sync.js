// Keeps the page in step with the server: with its fits, with other windows, and with files changed by hand.

import { get, inTurn, Refusal } from "./api.js";
import { state, update } from "./state.js";

const PAUSES = { reading: 150, quick: 60, full: 500, idle: 700 };
let version = null;
let timer = null;

export const sync = inTurn(async () => {
  clearTimeout(timer);
  try {
    const status = await get("status");
    if (status.version === version) update({ status });
    else {
      const study = await get("study");
      version = status.version;
      update({ status, study, ...stillThere(study) });
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    version = null;
    update({ status: { ...state.status, work: null, problem: error.message } });
  } finally {
    timer = setTimeout(sync, PAUSES[state.status?.work?.kind ?? "idle"]);
  }
});

/** The choices, less those that the study no longer has. */
function stillThere(study) {
  if (!study.fit) return {};
  const exists = (name) => study.concepts.some((concept) => concept.name === name);
  const saved = study.scenarios.map(({ name }) => name);
  return {
    region: study.regions.includes(state.region) ? state.region : (study.regions[0] ?? null),
    target: study.series.some(({ name }) => name === state.target) ? state.target : study.target,
    compared: state.compared?.filter((name) => saved.includes(name)) ?? saved.slice(0, 1),
    part: state.part && exists(state.part.upstream ?? state.part.downstream) ? state.part : null,
  };
}
