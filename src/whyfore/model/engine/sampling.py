"""Sampling one part until its edges have converged, or its budget is spent."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from whyfore.common import progress
from whyfore.common.arrays import FloatArray
from whyfore.common.diagnostics import effective_draws, rhat
from whyfore.common.executors import run_jobs
from whyfore.model.convergence import CHAINS, DRAWS, ENOUGH_DRAWS, converged
from whyfore.model.engine.chain import Chain
from whyfore.model.engine.nuts import Tree
from whyfore.model.engine.parts import Part
from whyfore.model.engine.peak import Peak
from whyfore.model.engine.problem import Problem
from whyfore.model.equations import Equation, Prior

_WORK_A_CHAIN = 100e6  # in the units of Problem.cost
_FEWEST_GRADIENTS, _MOST_GRADIENTS = 5_000, 1_000_000
_WORTH_A_THREAD = 20.0
_DRAWS_BETWEEN_GAPS = 5


@dataclass(frozen=True)
class Sample:
    """DRAWS rows of scores, chain after chain, and the diagnostics of each term's strength (NaN where it is fixed)."""

    scores: FloatArray
    ess: FloatArray
    rhat: FloatArray
    divergent: float = 0.0  # the share of transitions


@cache
def compile_kernels() -> None:
    """Load the kernels, or compile them if this is their first use, before threads race to."""
    one = Equation(0, 0, 1, np.ones(1), Prior(0, 1), 0, (), np.zeros((0, 1)), ())
    problem, rng = Problem.build([one], np.zeros((1, 1))), np.random.default_rng(0)
    with progress.task("Preparing the engine (compiled once, in about half a minute)", 3) as advance:
        problem.evaluate(problem.density(), np.zeros(1))
        advance()
        problem.complete(np.zeros((1, 1)), rng)
        advance()
        Chain(problem.density(), Tree.at(np.zeros(1), np.eye(1)), rng, 1).advance(1)
        advance()


def sample(part: Part, peaks: Sequence[Peak], rng: np.random.Generator) -> Sample:
    """Chains are lengthened in rounds, and thinned evenly to the draws that are kept."""
    generators = rng.spawn(CHAINS)
    costly = sum(problem.cost for problem in part.problems) > _WORTH_A_THREAD

    def each(work, items, label):  # type: ignore[no-untyped-def]
        return run_jobs(work, items, label) if costly else list(map(work, items))

    runs: list[list[Chain]] = each(partial(_warm_up, part, peaks), generators, "Warming up")
    length, more = 0, DRAWS // CHAINS
    while True:
        each(partial(_advance, part, more), runs, "Sampling")
        length += more
        chains = [chain for run in runs for chain in run]
        kept = np.array([np.hstack([_thinned(chain.draws) for chain in run]) for run in runs])
        made = sum(len(batch) for chain in chains for batch in chain.batches)
        result = diagnosed(part, kept, sum(chain.divergences for chain in chains) / made)
        least = np.nanmin(result.ess, initial=np.inf)
        if converged(result.ess, result.rhat) or any(chain.budget <= 0 for chain in chains):
            return result
        more = int(length * np.clip(1.3 * ENOUGH_DRAWS / least - 1, 0.4, 2))


def diagnosed(part: Part, chains: FloatArray, divergent: float = 0.0) -> Sample:
    """Both diagnostics use ranks, so the scores stand in for the strengths."""
    strengths, free = part.whole.strengths, part.whole.free
    sampled = np.isin(strengths, free)
    ess, worst = np.full((2, len(strengths)), np.nan)
    if sampled.any():
        scores = chains[..., np.searchsorted(free, strengths[sampled])]
        ess[sampled], worst[sampled] = effective_draws(scores), rhat(scores)
    return Sample(chains.reshape(DRAWS, -1), ess, worst, divergent)


def _warm_up(part: Part, peaks: Sequence[Peak], rng: np.random.Generator) -> list[Chain]:
    cost = sum(problem.cost for problem in part.problems)
    budget = int(np.clip(_WORK_A_CHAIN / cost, _FEWEST_GRADIENTS, _MOST_GRADIENTS))
    return [Chain.warmed_up(p.density(), peak, rng, budget) for p, peak in zip(part.problems, peaks, strict=True)]


def _advance(part: Part, count: int, run: Sequence[Chain]) -> None:
    if len(run) == 1:
        run[0].advance(count)
        return
    series, times = part.whole.cells
    gaps = []
    for problem in part.problems:
        here = np.flatnonzero(np.isin(series, problem.series))
        here = here[np.isfinite(part.system.guesses[series[here], times[here]])]
        gaps.append((here, (np.searchsorted(problem.series, series[here]), times[here])))
    whole = part.whole.density()
    for _ in range(-(-count // _DRAWS_BETWEEN_GAPS)):
        scores = np.concatenate([chain.position for chain in run])
        drawn = part.whole.complete(scores[None], run[0].rng, whole).unknowns[0]
        for chain, (here, cells) in zip(run, gaps, strict=True):
            chain.density.rows.values[cells] = drawn[here]
            chain.advance(_DRAWS_BETWEEN_GAPS)


def _thinned(draws: FloatArray) -> FloatArray:
    return draws[np.linspace(0, len(draws) - 1, DRAWS // CHAINS).round().astype(int)]
