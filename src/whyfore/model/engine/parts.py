"""Splitting a system into parts that share no unknown value, and so are separate problems."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whyfore.common.arrays import FloatArray, IntArray
from whyfore.model.engine.problem import Problem, renumbered
from whyfore.model.engine.unknowns import unknown_sources
from whyfore.model.equations import System
from whyfore.model.network import components


@dataclass(frozen=True)
class Part:
    """Equations that unknown values tie together, with only the series that they read.

    Scattered gaps can tie a whole large graph into one. Such a part has several `blocks`, which are sampled apart with
    the gaps filled, and the gaps are drawn afresh in between: Gibbs sampling, which mixes well since little is missing.
    """

    system: System
    blocks: tuple[tuple[int, ...], ...]  # the equations' numbers in their region

    @classmethod
    def of(cls, region: System, blocks: tuple[tuple[int, ...], ...]) -> Part:
        equations, series = renumbered([region.equations[number] for block in blocks for number in block])
        return cls(System(region.values[series], region.guesses[series], equations), blocks)

    @property
    def numbers(self) -> list[int]:
        return [number for block in self.blocks for number in block]

    @property
    def has_rows(self) -> bool:
        return any(equation.stop > equation.start for equation in self.system.equations)

    @cached_property
    def whole(self) -> Problem:
        """Its scores are those of `problems`, one after another."""
        return Problem.build(self.system.equations, self.system.values)

    @cached_property
    def problems(self) -> list[Problem]:
        if len(self.blocks) == 1:
            return [self.whole]
        equations = iter(self.system.equations)
        return [Problem.build([next(equations) for _ in block], self.system.guesses) for block in self.blocks]

    @cached_property
    def gaps(self) -> list[tuple[IntArray, tuple[IntArray, IntArray]]]:
        """For each of `problems`, the unknowns of `whole` that it takes as given, and where it holds them."""
        (series, times), gaps = self.whole.cells, []
        filled = np.isfinite(self.system.guesses[series, times])
        for problem in self.problems:
            here = np.flatnonzero(np.isin(series, problem.series) & filled)
            gaps.append((here, (np.searchsorted(problem.series, series[here]), times[here])))
        return gaps


def split(system: System) -> list[Part]:
    """Equations without rows, whose posterior is their prior, are one part."""
    rowless = tuple(n for n, equation in enumerate(system.equations) if equation.stop == equation.start)
    with_rows = [n for n, equation in enumerate(system.equations) if equation.stop > equation.start]
    parts = [_blocks(system, numbers) for numbers in _joined(system, with_rows, system.values)]
    return [Part.of(system, blocks) for blocks in ([*parts, (rowless,)] if rowless else parts)]


def _blocks(system: System, numbers: tuple[int, ...]) -> tuple[tuple[int, ...], ...]:
    return _joined(system, numbers, system.guesses) if len(numbers) > 1 else (numbers,)


def _joined(system: System, numbers: Sequence[int], values: FloatArray) -> tuple[tuple[int, ...], ...]:
    missing, count = np.isnan(values), len(system.equations)
    links = [(n, count + series) for n in numbers for series in unknown_sources(system.equations[n], missing)]
    labels = components(count + len(values), links) if links else np.arange(count)
    groups: dict[int, list[int]] = {}
    for number in numbers:
        groups.setdefault(labels[number], []).append(number)
    return tuple(map(tuple, groups.values()))
