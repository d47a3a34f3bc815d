"""Sampling one part until its edges have converged, or its budget is spent."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from whyfore.common import progress
from whyfore.common.arrays import FloatArray
from whyfore.common.diagnostics import effective_draws, rhat
from whyfore.common.executors import run_jobs
from whyfore.model.convergence import CHAINS, DRAWS, ENOUGH_DRAWS, converged
from whyfore.model.engine.chain import BRIEF, FULL, SHORT, Chain
from whyfore.model.engine.nuts import Tree
from whyfore.model.engine.parts import Part
from whyfore.model.engine.peak import Peak
from whyfore.model.engine.problem import Problem
from whyfore.model.equations import Equation, Prior

_WORK_A_CHAIN = 100e6  # in the units of Problem.cost
_FEWEST_GRADIENTS, _MOST_GRADIENTS = 5_000, 1_000_000
_WORTH_A_THREAD = 20.0
_DRAWS_BETWEEN_GAPS = 10
_EASY_DRAWS, _EASY_STEPS = 500, 24
_QUICK_DRAWS, _QUICK_GRADIENTS, _COSTLIEST_QUICK_CHAIN = 125, 3_000, 60.0


@dataclass(frozen=True)
class Sample:
    """DRAWS rows of scores, chain after chain, and the diagnostics of each term's strength, or NaN."""

    scores: FloatArray
    ess: FloatArray
    rhat: FloatArray
    divergent: float = 0.0  # the share of transitions

    @classmethod
    def joined(cls, samples: Sequence[Sample]) -> Sample:
        scores, ess, worst = (np.hstack([getattr(one, name) for one in samples]) for name in ("scores", "ess", "rhat"))
        return cls(scores, ess, worst, max(one.divergent for one in samples))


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


def sample_prior(problem: Problem, rng: np.random.Generator) -> Sample:
    """Independent draws, for equations without rows."""
    scores = rng.standard_normal((CHAINS, DRAWS // CHAINS, len(problem.free)))
    for index, place in enumerate(problem.free):
        scores[..., index] = problem.priors[place].scores_from(scores[..., index])
    sampled = np.isin(problem.strengths, problem.free)
    return Sample(scores.reshape(DRAWS, -1), np.where(sampled, DRAWS, np.nan), np.where(sampled, 1.0, np.nan))


def sample_quickly(problem: Problem, peak: Peak, rng: np.random.Generator) -> Sample:
    """A short chain from the mode where gradients are cheap, and otherwise the Gaussian there."""
    unknown = np.full(len(problem.strengths), np.nan)
    if problem.cost > _COSTLIEST_QUICK_CHAIN:
        return Sample(peak.draw(DRAWS, rng), unknown, unknown)
    chain = Chain.warmed_up(problem.density(), peak, rng, _QUICK_GRADIENTS, BRIEF)
    chain.advance(_QUICK_DRAWS)
    return Sample(rng.permutation(_thinned(chain.draws, DRAWS)), unknown, unknown)


def sample(part: Part, peaks: Sequence[Peak], rng: np.random.Generator) -> Sample:
    """Chains are lengthened in rounds, and thinned evenly to the draws that are kept."""
    cost = sum(problem.cost for problem in part.problems)
    budget = int(np.clip(_WORK_A_CHAIN / max(p.cost for p in part.problems), _FEWEST_GRADIENTS, _MOST_GRADIENTS))
    # A long series without causes has a posterior so near to Gaussian that its draws are all but independent.
    easy = not part.whole.terms and all(e.stop - e.start >= _EASY_STEPS for e in part.whole.equations)

    def warm_up(rng: np.random.Generator) -> list[Chain]:
        pairs = zip(part.problems, peaks, strict=True)
        return [Chain.warmed_up(p.density(), peak, rng, budget, SHORT if easy else FULL) for p, peak in pairs]

    def each_chain[Item, Result](work: Callable[[Item], Result], items: Sequence[Item], label: str) -> list[Result]:
        return run_jobs(work, items, label) if cost > _WORTH_A_THREAD else list(map(work, items))

    runs = each_chain(warm_up, rng.spawn(CHAINS), "Warming up")
    wanted, samples = dict.fromkeys(range(len(part.problems)), (_EASY_DRAWS if easy else DRAWS) // CHAINS), {}
    while wanted:
        each_chain(partial(_advance, part, wanted), runs, "Sampling")
        for block in list(wanted):
            chains = [run[block] for run in runs]
            samples[block] = found = _diagnosed(part.problems[block], chains)
            if converged(found.ess, found.rhat) or any(chain.budget <= 0 for chain in chains):
                del wanted[block]
            else:
                wanted[block] = int(chains[0].made * np.clip(1.3 * ENOUGH_DRAWS / np.nanmin(found.ess) - 1, 0.4, 2))
    return Sample.joined(list(samples.values()))


def _diagnosed(problem: Problem, chains: Sequence[Chain]) -> Sample:
    """Both diagnostics use ranks, so the scores stand in for the strengths."""
    kept = np.array([_thinned(chain.draws, DRAWS // CHAINS) for chain in chains])
    sampled = np.isin(problem.strengths, problem.free)
    ess, worst = np.full((2, len(sampled)), np.nan)
    if sampled.any():
        scores = kept[..., np.searchsorted(problem.free, problem.strengths[sampled])]
        ess[sampled], worst[sampled] = effective_draws(scores), rhat(scores)
    divergent = sum(chain.divergences for chain in chains) / sum(chain.made for chain in chains)
    return Sample(kept.reshape(DRAWS, -1), ess, worst, divergent)


def _advance(part: Part, wanted: dict[int, int], run: Sequence[Chain]) -> None:
    """Add the `wanted` draws to each block's chain. Blocks that are done still move, so that the gaps stay exact."""
    for block in wanted:
        if run[block].made:
            run[block].retune()
    if len(run) == 1:
        run[0].advance(wanted[0])
        return
    whole, rounds = part.whole.density(), DRAWS // CHAINS // _DRAWS_BETWEEN_GAPS
    for _ in range(rounds):
        scores = np.concatenate([chain.position for chain in run])
        drawn = part.whole.complete(scores[None], run[0].rng, whole).unknowns[0]
        for block, (chain, (gaps, cells)) in enumerate(zip(run, part.gaps, strict=True)):
            chain.density.rows.values[cells] = drawn[gaps]
            if block in wanted:
                chain.advance(-(-wanted[block] // rounds))
            else:
                chain.wander()


def _thinned(draws: FloatArray, count: int) -> FloatArray:
    return draws.take(np.linspace(0, len(draws) - 1, count).round().astype(int), axis=0)
