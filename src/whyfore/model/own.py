"""Priors for what a series does by itself: its memory, its shocks, its level, its trend and its seasons."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from whyfore.graph.priors import normal
from whyfore.model.baseline import Baseline
from whyfore.model.equations import Prior
from whyfore.model.gauges import Gauge
from whyfore.model.scales import settled
from whyfore.model.spans import Span
from whyfore.model.timeline import Timeline

_NONE = Prior(0, 0)
_LEAST_NOISE = 0.005
_FLAT_NOISE = 0.25  # a series that never moved keeps this chance of moving
_MEAN_ERROR = 0.03  # a period's mean is read on the transformed scale, which is not quite exact
_STRAIGHT_NOISE = 1e-3
_SHORT_MEMORY = 3
_FEWEST_TO_LEARN = 4
_LEVEL = Prior(0, 1)
# The rise over the whole record: as likely as not next to none. A series that is all trend rises by 3.5.
_TREND = Prior.of(normal(0, 0.15) + normal(0, 2.5))
_FIRST_MEMORIES = Prior(0.9, 1), Prior(0, 0.4)


@dataclass(frozen=True)
class Own:
    """The parts of an `Equation` that do not concern other series."""

    baseline: Baseline
    coefficients: tuple[Prior, ...]
    noise: Prior
    floor: float = 0.0
    memory: tuple[Prior, ...] = ()


AT_REST = Own(Baseline(0, 1), (_NONE, _NONE), Prior(np.log(_STRAIGHT_NOISE), 0))


def of_concept(span: Span, anchor: Gauge | None, timeline: Timeline, causes: Sequence[Span], crowded: bool) -> Own:
    """Learned dynamics. The less often a concept is seen, the more of them the prior settles.

    Where many concepts are seldom seen (`crowded`), they keep only their slow decay, which halves the cost.
    """
    memory: tuple[Prior, ...]
    if anchor is None or span.spacing is None or (not span.dense and len(anchor.steps) < _FEWEST_TO_LEARN):
        memory = _two_decays(max(5, timeline.per_year), max(0.7, timeline.per_year / 8), 0, crowded)
        level = _NONE if span.spacing is None else _LEVEL
        # Were its own part fixed, data that show it to be quiet would bend its edges instead.
        share, doubt = (1, 0) if span.stop == span.start else (0.6, 0.7) if causes else (0.3, 1.5)
        return Own(Baseline(0, 1), (level, _NONE), Prior(np.log(share * _shock_size(memory)), doubt), 0, memory)
    if span.spacing > 1:
        memory = _two_decays(5 * span.spacing, span.spacing / 6, 0.6, crowded)
        unit = _shock_size(memory)
    else:
        order = timeline.pace.memory if all(one.dense for one in (span, *causes)) else _SHORT_MEMORY - (not span.dense)
        later = (Prior(0, 0.25 * rank**-0.6) for rank in range(1, min(order, span.known // 2) - 1))
        memory, unit = (*_FIRST_MEMORIES, *later), 1.0
    grain = abs(float(settled(anchor.scale.typical_slope))) if anchor.scale.whole else None
    floor = _FLAT_NOISE * min(1, grain or 1) if anchor.flat else _LEAST_NOISE
    if span.exact and grain:
        floor = max(floor, min(grain, 1) / np.sqrt(12))
    return Own(*_calendar(anchor, span.start, span.stop), Prior(np.log(unit / 2), 1.2), floor * unit, memory)


def straight(span: Span) -> Own:
    """The source's model: a level and a constant rate, and all but no shocks."""
    first = min(span.start, span.stop - 12)
    return Own(Baseline(first, span.stop - 1), (Prior(0, 2), Prior(0, 3)), Prior(np.log(_STRAIGHT_NOISE), 0))


def of_indicator(gauge: Gauge, anchors: bool, alone: bool, learned: bool) -> Own:
    """How an indicator strays from its concept. The anchor has no level of its own, and errors without memory."""
    slope, stated = abs(gauge.scale.typical_slope), gauge.settings.error
    floor = float(settled(slope / np.sqrt(12))) if gauge.scale.kind == "ordinal" else _MEAN_ERROR
    if stated is not None:
        floor = max(float(settled(stated * slope)), _LEAST_NOISE)
    known = stated is not None or (alone and learned)
    noise = Prior(np.log(_LEAST_NOISE / 10), 0) if known else Prior(np.log(0.4), 0.7)
    if anchors:
        return Own(Baseline(0, 1), (_NONE, _NONE), noise, floor)
    own = Own(Baseline(0, 1), (Prior(0, 1), _NONE), noise, floor)
    if learned and len(gauge.steps) and gauge.spacing == 1 and not known:
        baseline, coefficients = _calendar(gauge, int(gauge.steps[0]), int(gauge.steps[-1]) + 1)
        return replace(own, baseline=baseline, coefficients=coefficients, memory=(Prior(0.3, 0.7),))
    return own


def _calendar(gauge: Gauge, start: int, stop: int) -> tuple[Baseline, tuple[Prior, ...]]:
    seasons = gauge.sketch.season_priors(gauge.scores) if gauge.sketch and not gauge.flat else {}
    trend = _NONE if gauge.flat or gauge.scale.kind == "switch" or len(gauge.steps) < _FEWEST_TO_LEARN else _TREND
    waves = (
        prior
        for cycle, sd in seasons.items()
        for prior in (Prior(0, sd), _NONE if np.isclose(cycle, 0.5) else Prior(0, sd))
    )
    # A trend is trusted for about as long as it has been seen.
    fading = float(np.exp(-1 / max(stop - start, 1)))
    return Baseline(start, stop - 1, fading, tuple(seasons)), (_LEVEL, trend, *waves)


def _two_decays(slow: float, fast: float, doubt: float, only_slow: bool) -> tuple[Prior, ...]:
    """The memory (1 − aL)(1 − bL), for decay times in steps. A free one would alias into many modes."""
    a, b = np.exp(-1 / slow), np.exp(-1 / fast)
    if only_slow:
        return (Prior(np.arctanh(a), doubt),)
    return Prior(np.arctanh((a + b) / (1 + a * b)), doubt), Prior(np.arctanh(-a * b), 0)


def _shock_size(memory: tuple[Prior, ...]) -> float:
    """The σ that gives a deviation of 1 in the long run."""
    return float(1 / np.prod(np.cosh([prior.centre for prior in memory])))
