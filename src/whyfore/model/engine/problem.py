"""Equations packed into the arrays that the kernels read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from whyfore.common.arrays import FloatArray, IntArray
from whyfore.graph.priors import SCORES
from whyfore.model.engine.coefficients import VALUE, Coefficients, Layout
from whyfore.model.engine.density import Density, complete, log_density
from whyfore.model.engine.frontal import Front
from whyfore.model.engine.rows import Rows
from whyfore.model.engine.unknowns import build_front, reads
from whyfore.model.equations import Equation, Prior, Term


def _record(integers: str, *floats: str) -> np.dtype[Any]:
    return np.dtype([*((name, "i8") for name in integers.split()), *((name, "f8") for name in floats)])


_CACHE_LINE = 64
# A singular name is where something starts, and its plural how many there are.
_EQUATION = _record("series start stop order rows noise feature features term terms has_unknowns", "floor")
_TERM = _record("source lag lags shape shapes strength bend bends bent")
_PARAMETER = _record("table", "centre", "spread")


def renumbered(equations: Sequence[Equation]) -> tuple[tuple[Equation, ...], list[int]]:
    """The equations over just the series that they read, and the numbers that those series had."""
    series = sorted({read[0] for equation in equations for read in reads(equation)})
    place = {number: place for place, number in enumerate(series)}
    return tuple(
        replace(e, series=place[e.series], terms=tuple(replace(t, source=place[t.source]) for t in e.terms))
        for e in equations
    ), series


def _aligned_copy(array: Any) -> Any:
    """Starting on a cache line, so that no vector instruction straddles two."""
    space = np.empty(array.nbytes + _CACHE_LINE, np.uint8)
    copy = np.ndarray(array.shape, array.dtype, space, -space.ctypes.data % _CACHE_LINE)
    copy[...] = array
    return copy


class Completed(NamedTuple):
    """Draws in the model's own terms."""

    parameters: FloatArray  # (draws, parameters), in the order of `Problem.priors`, with shares for softmax inputs
    filters: FloatArray  # (draws, equations, order + 1): (1, −φ) / σ
    unknowns: FloatArray  # (draws, unknowns), at `Problem.cells`


@dataclass(frozen=True, eq=False)
class Problem:
    """Equations that are sampled together, over their own copy of the series that they read."""

    equations: tuple[Equation, ...]
    series: IntArray  # the system's number for each row of `values`
    values: FloatArray
    front: Front

    @classmethod
    def build(cls, equations: Sequence[Equation], values: FloatArray) -> Problem:
        # The kernels check no bounds.
        assert all(term.last_lag <= e.start <= e.stop <= values.shape[1] for e in equations for term in e.terms)
        own, series = renumbered(equations)
        return cls(own, np.array(series), np.nan_to_num(values[series]), build_front(own, np.isnan(values[series])))

    @cached_property
    def priors(self) -> list[Prior]:
        return [prior for equation in self.equations for prior in equation.priors]

    @cached_property
    def terms(self) -> list[Term]:
        return [term for equation in self.equations for term in equation.terms]

    @cached_property
    def offsets(self) -> list[int]:
        """Where each equation's parameters start."""
        return [0, *np.cumsum([len(equation.priors) for equation in self.equations]).tolist()]

    @cached_property
    def free(self) -> IntArray:
        """The parameters that are sampled: one for each score."""
        return np.flatnonzero([prior.spread for prior in self.priors])

    @cached_property
    def strengths(self) -> IntArray:
        """Each term's strength among the parameters."""
        places = zip(self.offsets, self.equations, strict=False)
        return np.array([start + at for start, equation in places for at in equation.strength_places], dtype=np.int64)

    @property
    def cells(self) -> tuple[IntArray, IntArray]:
        """The system's series and the step of each unknown. Those that stand for no value have the series −1."""
        series = self.front.unknowns["series"]
        return np.where(series < 0, -1, self.series[series]), self.front.unknowns["time"].astype(np.int64)

    @cached_property
    def cost(self) -> float:
        """The work in one gradient, in about microseconds. Budgets are set from it, so that no clock moves a result."""
        passes = sum(
            (e.stop - e.start + 60) * (len(e.features) + 2 * len(e.memory) + 4 + sum(t.last_lag + 1 for t in e.terms))
            for e in self.equations
        )
        entries, (count, width) = self.front.entries, self.front.columns.shape
        pairs = int((entries["row_end"] - entries["partner"]).sum())
        return (
            float(
                passes / 4
                + pairs * 2
                + len(entries) * 12
                + count * (40 + width * (2 + width / 16))
                + len(self.free) ** 2 / 4
            )
            / 1e3
        )

    def density(self) -> Density:
        """Fresh working space for one thread."""
        layout, features = self._packed
        count, steps = len(self.equations), self.values.shape[1]
        order = max(len(equation.memory) for equation in self.equations) + 1
        lagged = np.zeros((2, len(layout.terms) + 1, layout.shapes.shape[1]))
        lagged[VALUE, -1, 0] = -1
        size = len(self.priors)
        now = Coefficients(
            np.zeros((2, size)), np.zeros(size), lagged, np.zeros((2, count, order, order)), np.zeros((2, size))
        )
        weights = np.array([equation.weights for equation in self.equations])
        bent = int(np.count_nonzero(layout.terms["bends"]))
        space = map(np.zeros, [(count, steps), (count, steps), (bent, steps), (2, steps + order)])
        # Copies, since arrays that came through a cluster may be read-only, which numba would compile again for.
        return Density(
            Layout(*map(_aligned_copy, layout)),
            now,
            Rows(self.values.copy(), features.flatten(), weights, *space),
            Front(*map(_aligned_copy, self.front)),
        )

    def evaluate(self, density: Density, scores: FloatArray) -> tuple[float, FloatArray]:
        """The log posterior, but for a constant, and its gradient."""
        gradient = np.empty(len(scores))
        return log_density(density, scores, gradient), gradient

    def complete(self, scores: FloatArray, rng: np.random.Generator, density: Density | None = None) -> Completed:
        """The coefficients at each row of `scores`, each with a draw of the unknown values."""
        density, draws = density or self.density(), len(scores)
        shapes = (len(self.priors),), density.now.filters.shape[1:3], (len(self.front.unknowns),)
        done = Completed(*(np.zeros((draws, *shape)) for shape in shapes))
        complete(density, np.array(scores, order="C"), rng, *done)
        return done

    @cached_property
    def _packed(self) -> tuple[Layout, FloatArray]:
        terms = self.terms
        features = [equation.features for equation in self.equations]
        with_unknowns = set(self.front.entries["equation"].tolist())
        equation_records, feature, term = [], 0, 0
        for index, (e, noise) in enumerate(zip(self.equations, self.offsets, strict=False)):
            extent = e.series, e.start, e.stop, len(e.memory), np.count_nonzero(e.weights[e.start : e.stop])
            parts = feature, len(e.features), term, len(e.terms)
            equation_records.append((*extent, noise, *parts, index in with_unknowns, e.floor))
            feature, term = feature + len(e.features), term + len(e.terms)
        shapes = np.zeros((sum(len(t.shapes) for t in terms), max((t.shapes.shape[1] for t in terms), default=1)))
        term_records, shape, bent = [], 0, 0
        for t, strength in zip(terms, self.strengths, strict=True):
            count, lags = t.shapes.shape
            shapes[shape : shape + count, :lags] = t.shapes
            term_records.append((t.source, t.first_lag, lags, shape, count, strength, feature, len(t.curve), bent))
            shape += count
            if t.bends is not None:
                features.append(t.bends)
                feature, bent = feature + len(t.bends), bent + 1
        tables, parameters = list[FloatArray](), []
        for prior in self.priors:
            parameters.append((-1 if prior.logs is None else len(tables), prior.centre, prior.spread))
            if prior.logs is not None:
                tables.append(prior.logs)
        records = np.array(equation_records, _EQUATION), np.array(term_records, _TERM), np.array(parameters, _PARAMETER)
        return Layout(*records, self.free, np.reshape(tables, (-1, len(SCORES))), shapes), np.concatenate(features)
