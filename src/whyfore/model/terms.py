"""An edge as a term of its effect's equation: how it may be spread over lags, and how it may bend."""

from dataclasses import replace
from functools import cache

import numpy as np

from whyfore.common.arrays import FloatArray
from whyfore.graph.edge import Edge
from whyfore.model.equations import Prior, Term
from whyfore.model.spans import Span
from whyfore.monotone.ramps import quantile_knots, ramp_basis

_DELAY_SPREAD = 2.5  # wide, so that a few lags can take nearly all the weight
_PREFERENCE_FOR_SOON = 0.5  # each later shape's log weight is this much lower
_SHORT_DELAYS = (0, 1, 2, 3)
_PIECES = 6
_CURVE_SPREAD = 1.3


def edge_term(edge: Edge, source: int, cause: Span, in_loop: bool, peaks: tuple[int, ...], strength: Prior) -> Term:
    """A stated delay is kept. Otherwise the delay is learned, as far as the cause is seen often enough to show it."""
    soonest = int(in_loop)
    if edge.delay is not None:
        return Term(source, strength, max(edge.delay, soonest))
    if edge.fixed or cause.spacing != 1 or not peaks:
        return Term(source, strength, soonest)
    shapes = _hats(peaks if cause.dense else _SHORT_DELAYS)
    delays = tuple(Prior(-_PREFERENCE_FOR_SOON * rank, _DELAY_SPREAD) for rank in range(len(shapes)))
    return Term(source, strength, soonest, shapes, delays)


@cache
def _hats(peaks: tuple[int, ...]) -> FloatArray:
    """Triangles that peak at one of `peaks` and reach 0 at its neighbours."""
    hats = np.array([np.interp(np.arange(peaks[-1]), peaks, height) for height in np.eye(len(peaks))[:-1]])
    return np.asarray(hats / hats.sum(axis=1, keepdims=True))


def curve_knots(known: FloatArray) -> FloatArray:
    """Where a curved edge may bend: at quantiles of its cause, or evenly if that is never seen."""
    knots = quantile_knots(known, _PIECES)
    return knots if len(knots) > 1 else np.linspace(-2, 2, _PIECES + 1)


def curved(term: Term, knots: FloatArray, cause: FloatArray) -> Term:
    """The term through a rising curve, which is straight at the prior's centre. `cause` is its best estimate.

    Where the cause is unknown, its distance from that estimate acts through the curve's average slope.
    """
    curve = tuple(Prior(float(np.log(width)), _CURVE_SPREAD) for width in np.diff(knots))
    return replace(term, bends=(pieces(cause, knots) - cause[:, None]).T.copy(), curve=curve)


def pieces(values: FloatArray, knots: FloatArray) -> FloatArray:
    """Curves that each make the whole rise on one piece, along a new last axis. The outer two run on past the ends."""
    ramps = ramp_basis(values, knots)
    ramps[..., 0] += np.minimum(values - knots[0], 0) / (knots[1] - knots[0])
    ramps[..., -1] += np.maximum(values - knots[-1], 0) / (knots[-1] - knots[-2])
    return np.asarray(knots[0] + (knots[-1] - knots[0]) * ramps)
