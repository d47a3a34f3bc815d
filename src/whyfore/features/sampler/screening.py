"""A first guess at categories and links, from the features of a flat fit.

The chain adds and removes links readily, but seldom gives up a category that already explains a feature. So features
that nearly always come together start in one category, and a feature that others predict starts as their dependant.
"""

import math
from typing import NamedTuple

import numpy as np

from whyfore.common.arrays import BoolArray, FloatArray
from whyfore.features.sampler.state import Flags

_LEAST_OVERLAP = 0.6  # of the rows that have either of two features, the share with both
_LEAKS = np.array([0.002, 0.01, 0.03, 0.1, 0.2, 0.3, 0.4, 0.55, 0.7, 0.85, 0.98])
_MOST_LINKS = 6


class _Explanation(NamedTuple):
    """Which groups carry (+1) or inhibit (-1) one group, and how often a category of its own is needed besides."""

    gain: float
    signs: Flags
    leak: float


def screen(features: BoolArray, known: BoolArray, failure: float, escape: float) -> tuple[BoolArray, Flags]:
    """Members (rows, L) and links (L, K). `known` says where a row's cells reveal a feature.

    `failure` is 0 if links never fail, and `escape` is 1 if there is no inhibition.
    """
    groups = _groups(features, known, _LEAST_OVERLAP if failure else 0.98)
    on, known = features @ groups.T, known @ groups.T
    dependants = _dependants(on, known, max(failure, 0.005), escape)
    members, links = on.copy(), groups.astype(np.int8)
    for group, (_, signs, leak) in dependants.items():
        links[:, groups[group]] += signs[:, None]
        members[:, group] &= known[:, group] & ~on[:, signs == 1].any(axis=1)
        if (signs == 1).any() and leak <= _LEAKS[1]:
            members[:, group] = False
    kept = members.any(axis=0)
    return members[:, kept], links[kept]


def _groups(features: BoolArray, known: BoolArray, least_overlap: float) -> BoolArray:
    """Which features are in each group, shaped (groups, K)."""
    on, seen = (features & known).astype(np.float64), known.astype(np.float64)
    both = on.T @ on
    either = np.maximum(on.T @ seen + seen.T @ on - both, 1)
    chance = (on.T @ seen) * (seen.T @ on) / np.maximum(seen.T @ seen, 1)
    alike = (both >= least_overlap * either) & (both >= 1.2 * chance) | np.eye(len(both), dtype=bool)
    waiting, groups = np.ones(len(both), bool), []
    for k in np.argsort(-on.sum(axis=0)):
        if waiting[k]:
            groups.append(alike[k] & waiting)
            waiting &= ~alike[k]
    return np.array(groups, bool).reshape(len(groups), len(both))


def _dependants(on: BoolArray, known: BoolArray, failure: float, escape: float) -> dict[int, _Explanation]:
    """Take the best-explained group, then the next. A group is either explained or explains, never both."""
    free = np.ones(on.shape[1], bool)

    def explain(group: int) -> _Explanation:
        allowed = free & (np.arange(len(free)) != group)
        return _explain(on[known[:, group], group], on[known[:, group]], allowed, failure, escape)

    waiting, chosen = {group: explain(group) for group in range(len(free))}, {}
    while waiting:
        group = max(waiting, key=lambda group: waiting[group].gain)
        if waiting[group].gain <= 0:
            break
        chosen[group], free[group] = waiting.pop(group), False
        waiting = {
            other: explain(other) if found.signs[group] else found
            for other, found in waiting.items()
            if not chosen[group].signs[other]
        }
    return chosen


def _explain(target: BoolArray, sources: BoolArray, allowed: BoolArray, failure: float, escape: float) -> _Explanation:
    """Add the link that most raises the likelihood of p = (1 − (1 − leak) q^s) r^t, while it pays its BIC penalty."""
    signs, columns = np.zeros(len(allowed), np.int8), sources.astype(np.float64)
    penalty = 0.5 * math.log(len(target) + 1) + math.log(len(allowed))

    def by_row(carried: FloatArray, inhibited: FloatArray) -> FloatArray:
        chances = (1 - (1 - _LEAKS[:, None]) * failure**carried) * escape**inhibited
        return np.asarray(np.log(np.where(target, chances, 1 - chances)))

    gain = 0.0
    while True:
        carried, inhibited = columns @ (signs == 1), columns @ (signs == -1)
        now = by_row(carried, inhibited)
        totals = now.sum(axis=1)
        changes = np.stack([by_row(carried + 1, inhibited), by_row(carried, inhibited + 1)]) - now
        gains = (totals[:, None] + changes @ columns).max(axis=1) - totals.max() - penalty
        gains[:, ~allowed | (signs != 0)] = -np.inf
        kind, source = np.unravel_index(gains.argmax(), gains.shape)
        if gains[kind, source] <= 0 or np.count_nonzero(signs) == _MOST_LINKS:
            return _Explanation(gain, signs, float(_LEAKS[totals.argmax()]))
        signs[source], gain = 1 - 2 * kind, gain + float(gains[kind, source])
