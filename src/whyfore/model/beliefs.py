"""Each edge's prior in each region: from the words, the analyst's statements, and what other regions' data show."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import ndtr

from whyfore.common.arrays import FloatArray
from whyfore.common.errors import InputError
from whyfore.graph.adjectives import Adjectives
from whyfore.graph.edge import Edge
from whyfore.graph.priors import SPOKEN_TO_FITTED, STRENGTHS, normal, quantile, spoken, with_doubt
from whyfore.model.equations import Prior
from whyfore.model.gauges import Gauge
from whyfore.model.scales import settled
from whyfore.model.survey import WEAK_SPREAD, Surveyed

TELLING_PRECISION = 2.0  # below this the data say next to nothing of an edge
_STATED_ERROR = 0.2  # of a strength in real units, as a share of it
_STRONGEST_STATED = 10.0
_KAPPAS = SPOKEN_TO_FITTED * np.exp(np.linspace(-1.2, 1.2, 7))
_KAPPA_SPREAD, _FEWEST_FOR_KAPPA = 0.4, 5
# A region's strength lies about the shared one, μ, with a deviation of one of these times (0.1 + |μ|).
_VARIETIES, _VARIETY_SHARES = np.array([0.15, 0.3, 0.6, 1.2]), np.array([0.3, 0.35, 0.25, 0.1])
_DEVIATIONS = np.outer(_VARIETIES, 0.1 + np.abs(STRENGTHS))
_SURPRISE = 0.02


@dataclass(frozen=True)
class DataSay:
    """The data's Gaussian on one edge's strength, for each region."""

    means: FloatArray
    precisions: FloatArray
    repetition: float = 1.0  # regions that share their droughts and their shocks tell one story this many times over

    @property
    def telling(self) -> bool:
        return bool(self.precisions.sum() > TELLING_PRECISION)

    def together(self) -> "DataSay":
        """Of the strength that the regions share, allowing for their differences (DerSimonian and Laird, 1986)."""
        weights = self.precisions + 1e-9
        scatter = weights @ (self.means - np.average(self.means, weights=weights)) ** 2 - (len(weights) - 1)
        between = max(scatter, 0) / max(weights.sum() - weights @ weights / weights.sum(), 1e-9) * (len(weights) > 1)
        weights = 1 / (1 / weights + between)
        return DataSay(np.array([np.average(self.means, weights=weights)]), np.array([weights.sum() / self.repetition]))


def what_data_say(surveys: Sequence[Sequence[Surveyed]], cause: int, effect: int, term: int) -> DataSay:
    """From each region's survey. The repetition is Kish's design effect, for how alike the regions' two series run."""
    means, precisions = np.array([(own[effect].means[term], own[effect].precisions[term]) for own in surveys]).T
    telling = [own for own, precision in zip(surveys, precisions, strict=True) if precision > 0.1]
    if len(telling) < 2:
        return DataSay(means, precisions)
    alike = np.prod([_mean_correlation(np.array([own[end].estimates for own in telling])) for end in (cause, effect)])
    return DataSay(means, precisions, float(1 + (len(telling) - 1) * alike))


def _mean_correlation(series: FloatArray) -> float:
    centred = series - series.mean(axis=1, keepdims=True)
    total = (centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-12)).sum(axis=0)
    return max(float(total @ total / len(series) - 1) / (len(series) - 1), 0.0)


def stated_strength(edge: Edge, cause: Gauge | None, effect: Gauge | None) -> float | None:
    """A strength in real units, in standard deviations. A concept's units are its anchor's, or else those."""
    if edge.strength is None:
        return None
    into, out = (abs(gauge.scale.typical_slope) if gauge else 1.0 for gauge in (cause, effect))
    strength = float(settled(edge.strength * out / into))
    if abs(strength) > _STRONGEST_STATED and not edge.fixed:
        raise InputError(
            f"The strength {edge.strength:g} of {edge.cause!r} on {edge.effect!r} would move the effect by "
            f"{abs(strength):,.0f} of its standard deviations for one of the cause. Check its units, or mark it fixed."
        )
    return strength


def claimed(edge: Edge, strength: float | None, adjectives: Adjectives, kappa: float) -> FloatArray:
    """What is said of the edge, taken at its word."""
    if strength is None:
        return spoken(edge, adjectives, kappa)
    within = np.clip(strength, -_STRONGEST_STATED, _STRONGEST_STATED)
    return normal(within, _STATED_ERROR * abs(within) + 0.005)


def first_prior(edge: Edge, strength: float | None, adjectives: Adjectives) -> Prior:
    """The survey's prior: weak and Gaussian, so that the data's part can be told from it."""
    middle = float(quantile(spoken(edge, adjectives), 0.5)) if strength is None else strength
    return Prior(middle, 0 if edge.fixed else WEAK_SPREAD)


def estimate_kappa(edges: Sequence[Edge], data: Sequence[DataSay], adjectives: Adjectives) -> float:
    """How spoken sizes translate into fitted ones in this study, if enough edges are measured to show it."""
    known = [
        (edge, say.together()) for edge, say in zip(edges, data, strict=True) if say.telling and edge.strength is None
    ]
    if len(known) < _FEWEST_FOR_KAPPA:
        return SPOKEN_TO_FITTED
    logs = -0.5 * (np.log(_KAPPAS / SPOKEN_TO_FITTED) / _KAPPA_SPREAD) ** 2
    for edge, say in known:
        likelihood = np.exp(-0.5 * (STRENGTHS - say.means) ** 2 / (1 / say.precisions + 0.02**2)) + 1e-12
        logs += np.log([with_doubt(spoken(edge, adjectives, kappa), edge.sources) @ likelihood for kappa in _KAPPAS])
    return float(np.exp(np.average(np.log(_KAPPAS), weights=np.exp(logs - logs.max()))))


def final_priors(edge: Edge, claims: Sequence[FloatArray], data: DataSay) -> list[Prior]:
    """One for each region. Each learns from the others' data and not from its own, which its fit will add."""
    if edge.strength is not None or len(claims) == 1 or not data.telling:
        return [Prior.of(with_doubt(claim, edge.sources)) for claim in claims]
    inflation = 1 + data.precisions[:, None, None] * _DEVIATIONS**2
    logs = -0.5 * (
        data.precisions[:, None, None] * (data.means[:, None, None] - STRENGTHS) ** 2 / inflation + np.log(inflation)
    )
    others = (logs.sum(axis=0) - logs) / data.repetition + np.log(
        np.outer(_VARIETY_SHARES, with_doubt(claims[0], edge.sources))
    )
    shared = np.exp(others - others.max(axis=(1, 2), keepdims=True)).reshape(len(logs), -1)
    return [Prior.of(masses) for masses in shared @ _regional_spread()]


@cache
def _regional_spread() -> FloatArray:
    return normal(STRENGTHS, _DEVIATIONS).reshape(-1, len(STRENGTHS))


def conflicts(edge: Edge, claim: FloatArray, mean: float, precision: float) -> bool:
    """Whether the data fall short of, or against, what is said, by more than chance allows."""
    if precision <= TELLING_PRECISION:
        return False
    below = float(claim @ ndtr((mean - STRENGTHS) * np.sqrt(precision)) / claim.sum())
    either_way = edge.strength is not None or edge.none > max(edge.up, edge.down)
    return (below < _SURPRISE and (either_way or edge.polarity > 0)) or (
        below > 1 - _SURPRISE and (either_way or edge.polarity < 0)
    )
