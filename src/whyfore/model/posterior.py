"""The final fit of one part, from its equations to draws in the model's own terms."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from whyfore.common.arrays import FloatArray, IntArray
from whyfore.model.dynamics import compact
from whyfore.model.engine.parts import Part
from whyfore.model.engine.peak import find_peak
from whyfore.model.engine.sampling import Sample, sample, sample_prior, sample_quickly


@dataclass(frozen=True)
class Task:
    """`starts` are scores near each problem's mode. Draws of unknown values are wanted from the step `keep_from`."""

    part: Part
    starts: list[FloatArray]
    keep_from: int
    quick: bool
    seed: tuple[int, ...]


@dataclass(frozen=True)
class Drawn:
    """One equation's draws, along the last axis, and what is known of its series' unknown values."""

    parameters: FloatArray  # in the order of `Equation.priors`, with shares for softmax inputs
    filter: FloatArray  # (1, −φ) / σ
    ess: FloatArray  # for each term
    rhat: FloatArray
    divergent: float
    unknown_steps: IntArray
    unknown_levels: FloatArray  # (2, unknowns): mean and deviation
    latest_unknowns: FloatArray  # (the last few of the unknowns, draws)


def draw_posterior(task: Task) -> list[Drawn]:
    """For the part's equations, in the order of `part.numbers`."""
    part, rng = task.part, np.random.default_rng(task.seed)
    found = _scores(task, rng)
    whole = part.whole
    done = whole.complete(found.scores, rng)
    (series, steps), results, term = whole.cells, [], 0
    for index, equation in enumerate(whole.equations):
        mine = np.flatnonzero(series == whole.series[equation.series])
        unknowns, terms = done.unknowns[:, mine].T, slice(term, term := term + len(equation.terms))
        results.append(
            Drawn(
                compact(done.parameters[:, whole.offsets[index] : whole.offsets[index + 1]].T),
                done.filters[:, index, : len(equation.memory) + 1].T.copy(),
                found.ess[terms],
                found.rhat[terms],
                found.divergent,
                steps[mine],
                np.array([unknowns.mean(axis=1), unknowns.std(axis=1)]),
                unknowns[steps[mine] >= task.keep_from],
            )
        )
    return results


def _scores(task: Task, rng: np.random.Generator) -> Sample:
    part = task.part
    if not part.has_rows or not len(part.whole.free):
        return sample_prior(part.whole, rng)
    peaks = [
        find_peak(partial(problem.evaluate, problem.density()), start)
        for problem, start in zip(part.problems, task.starts, strict=True)
    ]
    if task.quick:
        return Sample.joined([sample_quickly(*pair, rng) for pair in zip(part.problems, peaks, strict=True)])
    return sample(part, peaks, rng)
