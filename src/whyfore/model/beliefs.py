"""Each edge's prior in each region: from the words, the analyst's statements, and what other regions' data show."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import ndtr

from whyfore.common.arrays import FloatArray
from whyfore.common.errors import InputError
from whyfore.graph.adjectives import Adjectives
from whyfore.graph.edge import Edge
from whyfore.graph.priors import SPOKEN_TO_FITTED, STRENGTHS, normal, quantile, spoken, with_doubt
from whyfore.model.equations import Prior
from whyfore.model.gauges import Gauge
from whyfore.model.pooling import TELLING_PRECISION, DataSay, regional_priors
from whyfore.model.scales import settled

_WEAK_SPREAD = 0.8
_STATED_ERROR = 0.2  # of a strength in real units, as a share of it
_STRONGEST_STATED = 10.0
_KAPPAS = SPOKEN_TO_FITTED * np.exp(np.linspace(-1.2, 1.2, 7))
_KAPPA_SPREAD, _FEWEST_FOR_KAPPA = 0.4, 5
_SURPRISE = 0.02


@dataclass(frozen=True)
class Belief:
    """What is said of one edge. `stated` holds its strength in real units, as standard deviations in each region."""

    edge: Edge
    regions: int
    stated: tuple[float, ...]
    adjectives: Adjectives
    kappa: float = SPOKEN_TO_FITTED

    @classmethod
    def of(cls, edge: Edge, anchors: Sequence[tuple[Gauge | None, Gauge | None]], adjectives: Adjectives) -> Self:
        """`anchors` give the units of the cause and of the effect in each region."""
        if edge.adjective:
            adjectives.require(edge.adjective, f"The edge from {edge.cause!r} to {edge.effect!r}")
        stated = () if edge.strength is None else tuple(_standardised(edge, edge.strength, *ends) for ends in anchors)
        return cls(edge, len(anchors), stated, adjectives)

    @cached_property
    def claims(self) -> list[FloatArray]:
        """For each region, what is said, taken at its word."""
        if not self.stated:
            return [spoken(self.edge, self.adjectives, self.kappa)] * self.regions
        within = np.clip(self.stated, -_STRONGEST_STATED, _STRONGEST_STATED)
        return list(normal(within, _STATED_ERROR * np.abs(within) + 0.005))

    def doubted(self, region: int) -> FloatArray:
        return with_doubt(self.claims[region], self.edge.sources)

    @cached_property
    def weak_priors(self) -> list[Prior]:
        """The survey's: weak and Gaussian, so that the data's part can be told from them."""
        middles = self.stated or [float(quantile(self.claims[0], 0.5))] * self.regions
        return [Prior(middle, 0 if self.edge.fixed else _WEAK_SPREAD) for middle in middles]

    def final_priors(self, data: DataSay) -> list[Prior]:
        if self.edge.fixed:
            return self.weak_priors
        if self.stated or self.regions == 1 or not data.telling:
            return [Prior.of(self.doubted(region)) for region in range(self.regions)]
        return [Prior.of(masses) for masses in regional_priors(self.doubted(0), data)]

    def conflicts(self, region: int, mean: float, precision: float) -> bool:
        """Whether the data fall short of, or against, what is said, by more than chance allows."""
        if precision <= TELLING_PRECISION:
            return False
        edge, claim = self.edge, self.claims[region]
        below = float(claim @ ndtr((mean - STRENGTHS) * np.sqrt(precision)) / claim.sum())
        if self.stated or edge.none > max(edge.up, edge.down):
            return min(below, 1 - below) < _SURPRISE
        return bool(edge.polarity) and (below if edge.polarity > 0 else 1 - below) < _SURPRISE


def _standardised(edge: Edge, strength: float, cause: Gauge | None, effect: Gauge | None) -> float:
    into, out = (abs(gauge.scale.typical_slope) if gauge else 1.0 for gauge in (cause, effect))
    result = float(settled(strength * out / into))
    if abs(result) > _STRONGEST_STATED and not edge.fixed:
        raise InputError(
            f"The strength {strength:g} of {edge.cause!r} on {edge.effect!r} would move the effect by "
            f"{abs(result):,.0f} of its standard deviations for one of the cause. Check its units, or mark it fixed."
        )
    return result


def estimate_kappa(beliefs: Sequence[Belief], data: Sequence[DataSay]) -> float:
    """How spoken sizes translate into fitted ones in this study, if enough edges are measured to show it."""
    known = [(belief, say) for belief, say in zip(beliefs, data, strict=True) if say.telling and not belief.stated]
    if len(known) < _FEWEST_FOR_KAPPA:
        return SPOKEN_TO_FITTED
    logs = -0.5 * (np.log(_KAPPAS / SPOKEN_TO_FITTED) / _KAPPA_SPREAD) ** 2
    for belief, say in known:
        priors = [with_doubt(spoken(belief.edge, belief.adjectives, kappa), belief.edge.sources) for kappa in _KAPPAS]
        logs += np.log(np.array(priors) @ say.together().likelihoods()[0])
    return float(np.exp(np.average(np.log(_KAPPAS), weights=np.exp(logs - logs.max()))))
