"""The two passes over all regions: the survey, and then the final fit under the priors that it informs."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace

import numpy as np

from whyfore.common.arrays import FloatArray
from whyfore.common.executors import run_jobs
from whyfore.model.assembly import first_step_needed
from whyfore.model.engine.parts import Part, split
from whyfore.model.engine.sampling import compile_kernels
from whyfore.model.equations import Equation, Prior
from whyfore.model.network import Network
from whyfore.model.posterior import Drawn, Task, draw_posterior
from whyfore.model.shocks import Shocks, read_shocks
from whyfore.model.structure import Structure
from whyfore.model.survey import Surveyed, survey
from whyfore.model.terms import curved
from whyfore.model.timeline import Timeline


@dataclass(frozen=True)
class Refined:
    """A region ready for its final fit: its structure, and each equation's starting scores and shocks."""

    structure: Structure
    starts: Sequence[FloatArray]
    shocks: Sequence[Shocks]


def survey_regions(structures: Sequence[Structure], executor: Executor | None) -> list[list[Surveyed]]:
    """For each region, for each equation."""
    parts = [split(structure.system) for structure in structures]
    if executor is None and any(part.has_rows for own in parts for part in own):
        compile_kernels()
    return _by_equation(parts, survey, [part for own in parts for part in own], "Finding what the data say", executor)


def refine(
    network: Network, structure: Structure, surveyed: Sequence[Surveyed], priors: Sequence[Prior], timeline: Timeline
) -> Refined:
    """Put in the edges' final `priors`, the rows' weights, and the curves' view of causes that are not observed."""
    system, equations, starts, laws = structure.system, [], [], []
    for index, (equation, found) in enumerate(zip(system.equations, surveyed, strict=True)):
        law, final = Shocks(), equation
        if index < len(network.concepts):
            terms = []
            for edge, term in zip(network.incoming[index], equation.terms, strict=True):
                if edge in structure.knots:
                    term = curved(term, structure.knots[edge], surveyed[term.source].estimates)
                terms.append(replace(term, strength=priors[edge]))
            final = replace(equation, terms=tuple(terms))
            if structure.spans[index].dense:
                law, weights = read_shocks(found.residuals + 0 * system.values[index], timeline)
                final = replace(final, weights=weights)
        equations.append(final)
        starts.append(_same_values(found.scores, equation, final))
        laws.append(law)
    return Refined(replace(structure, system=replace(system, equations=tuple(equations))), starts, laws)


def draw_regions(regions: Sequence[Refined], quick: bool, seed: int, executor: Executor | None) -> list[list[Drawn]]:
    """For each region, for each equation."""
    parts, tasks = [split(region.structure.system) for region in regions], []
    for number, (region, own) in enumerate(zip(regions, parts, strict=True)):
        keep_from = first_step_needed(region.structure.system)
        for part in own:
            starts = [np.concatenate([region.starts[equation] for equation in block]) for block in part.blocks]
            tasks.append(Task(part, starts, keep_from, quick, (seed, 0, number, part.numbers[0])))
    return _by_equation(parts, draw_posterior, tasks, "Fitting", executor)


def _same_values(scores: FloatArray, old: Equation, new: Equation) -> FloatArray:
    pairs = [(before, after) for before, after in zip(old.priors, new.priors, strict=True) if before.spread]
    return np.array(
        [
            score if after is before else np.clip(after.score_of(before.centre + before.spread * score), -4, 4)
            for score, (before, after) in zip(scores, pairs, strict=True)
        ]
    )


def _by_equation[Job, Result](
    parts: Sequence[Sequence[Part]],
    work: Callable[[Job], list[Result]],
    jobs: Sequence[Job],
    label: str,
    executor: Executor | None,
) -> list[list[Result]]:
    """Run one job for each part, and sort each region's results by equation."""
    results = iter(run_jobs(work, jobs, label, executor))
    regions = [{n: one for part in own for n, one in zip(part.numbers, next(results), strict=True)} for own in parts]
    return [[region[number] for number in sorted(region)] for region in regions]
