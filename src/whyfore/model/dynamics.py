"""One region's fitted model: draws of every coefficient, and of the state at the end of the record.

The last axis of every array is the draws, or 1 where all draws agree. A saved fit holds these records.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np

from whyfore.common.arrays import FloatArray
from whyfore.common.errors import unknown_name
from whyfore.graph.stated import name_key
from whyfore.model.baseline import Baseline
from whyfore.model.network import causes_first
from whyfore.model.scales import Scale
from whyfore.model.shocks import Shocks
from whyfore.model.terms import pieces


def compact(values: FloatArray) -> FloatArray:
    """In single precision, which halves a fit's size. Arithmetic on it is done in double."""
    return cast(FloatArray, np.array(values, dtype=np.float32, order="C"))


@dataclass(frozen=True)
class Curve:
    """A rising response, in the cause's scores. `shares` split its whole rise among the pieces between `knots`."""

    knots: FloatArray
    shares: FloatArray  # (pieces, draws)

    def __call__(self, scores: FloatArray) -> FloatArray:
        return np.asarray(np.einsum("...k,k...->...", pieces(scores, self.knots), self.shares[:, None]))

    def slopes(self, scores: FloatArray) -> FloatArray:
        return (self(scores + 1e-4) - self(scores)) / 1e-4


@dataclass(frozen=True)
class Effect:
    """What one source adds to a node: strength · Σ_l w_l · curve(source(t − l)), for l from `first_lag`.

    In a draw whose loop would explode, the weight at lag l is multiplied by damping^l, about the level `pivot`.
    """

    source: int
    strength: FloatArray  # (draws,)
    first_lag: int
    shapes: FloatArray  # (shapes, lags)
    shares: FloatArray  # (shapes, draws)
    curve: Curve | None = None
    damping: FloatArray | None = None
    pivot: float = 0.0

    @property
    def lags(self) -> FloatArray:
        return self.first_lag + np.arange(self.shapes.shape[1], dtype=np.float64)

    @property
    def last_lag(self) -> int:
        return self.first_lag + int(self.shapes.shape[1]) - 1

    def weights(self) -> FloatArray:
        """strength · w, damped; shaped (lags, draws)."""
        weights = self.shapes.T.astype(np.float64) @ self.shares * self.strength
        return np.asarray(weights if self.damping is None else weights * self.damping ** self.lags[:, None])

    def mean_delay(self) -> FloatArray:
        return np.asarray(self.shapes @ self.lags @ self.shares)


@dataclass(frozen=True)
class Reading:
    """The indicator that a node stands for. `seen` is the range of its record, in its own units."""

    name: str
    scale: Scale
    seen: tuple[float, float] | None


@dataclass(frozen=True)
class Node:
    """A series: its effects, plus its baseline, plus its own part u(t) = Σ_l memory_l u(t − l) + noise · shock."""

    concept: int
    reading: Reading | None
    effects: tuple[Effect, ...]
    baseline: Baseline
    coefficients: FloatArray  # (features, draws)
    memory: FloatArray  # (order, draws), lag 1 first
    noise: FloatArray  # (draws,)
    shocks: Shocks
    past: FloatArray  # (steps, draws): its latest scores, oldest first
    own_past: FloatArray  # (order, draws): likewise u


@dataclass(frozen=True)
class Dynamics:
    """The first nodes are the concepts. Any others are indicators that read their concept with an error.

    `anchors` holds the node that gives each concept its units, and `levels` the mean and the deviation of each concept
    at each step, NaN where it was not followed.
    """

    concepts: tuple[str, ...]
    nodes: tuple[Node, ...]
    anchors: tuple[int | None, ...]
    levels: FloatArray  # (2, concepts, steps)

    @property
    def draws(self) -> int:
        return len(self.nodes[0].noise)

    @cached_property
    def order(self) -> list[int]:
        """The nodes, each after those that move it within the same step."""
        return causes_first([[e.source for e in node.effects if e.first_lag == 0] for node in self.nodes])

    @cached_property
    def indicators(self) -> Mapping[str, int]:
        return {node.reading.name: index for index, node in enumerate(self.nodes) if node.reading}

    def find(self, name: str, where: str = "") -> tuple[int, Reading | None]:
        """The node of an indicator or a concept, and its units: None for standard deviations.

        A concept takes the units of its anchor, unless that runs against it.
        """
        known = {**{concept: -1 - index for index, concept in enumerate(self.concepts)}, **self.indicators}
        found = known.get(name, {name_key(key): index for key, index in known.items()}.get(name_key(str(name))))
        if found is None:
            raise unknown_name("concept or indicator", name, known, where)
        if found >= 0:
            return found, self.nodes[found].reading
        anchor = self.anchors[-1 - found]
        reading = None if anchor is None else self.nodes[anchor].reading
        return (anchor, reading) if anchor is not None and reading and reading.scale.sd > 0 else (-1 - found, None)

    def effect(self, cause: str, effect: str) -> Effect:
        """The draws of one edge."""
        source = self.concepts.index(cause)
        return next(one for one in self.nodes[self.concepts.index(effect)].effects if one.source == source)
