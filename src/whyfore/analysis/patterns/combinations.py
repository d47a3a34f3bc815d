"""From signs to the combinations in which they recur, by the inhibition model of `whyfore.features`."""

import math
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np
import pandas as pd

from whyfore import features
from whyfore.analysis.patterns.signs import Signs
from whyfore.common import progress
from whyfore.common.arrays import FloatArray

_MOST_FITTED_ROWS, _MOST_SWEEPS = 4_000, 300
_MOST_PAIRS, _FEWEST_MEETINGS = 8, 5
_LEAST_RATE, _LEAST_LIFT = 0.3, 2.0
_LEAST_TIE, _LEAST_SHORTFALL = 2.0, 3.0  # standard deviations beyond chance, for a sign to be named


@dataclass(frozen=True)
class Combination:
    """Signs that show together, and others that are rarer then. `presence` has a probability for each row."""

    feature: str | None  # None for a pair that was found by counting
    shown: tuple[int, ...]
    rarer: tuple[int, ...]
    presence: FloatArray
    support: float
    coincidence: float


@dataclass(frozen=True)
class Found:
    """The combinations that pass the check against chance, how many did not, and the fit behind them."""

    combinations: list[Combination]
    dismissed: int
    fit: features.FeatureFit | None


def find_combinations(signs: Signs, seed: int, executor: Executor | None) -> Found:
    table = pd.DataFrame(signs.unentangled())
    fitted = table.sample(_MOST_FITTED_ROWS, random_state=seed % 2**32) if len(table) > _MOST_FITTED_ROWS else table
    if (fitted.nunique() > 1).sum() < 2:
        return Found([], 0, None)
    sweeps = min(max(120_000 // len(fitted), 90), _MOST_SWEEPS)
    unused = fitted.columns[fitted.nunique() < 2]
    fit = features.fit(fitted, "inhibition", labels=unused, sweeps=sweeps, rng=seed, executor=executor)
    with progress.task("Placing the patterns"):
        presence = fit.presence if fitted is table else fit.score(table, draws=12, steps=4, rng=seed).presence
    candidates = [_combination(signs, fit, name, presence[name].to_numpy()) for name in presence]
    # The model picked these among all pairs of signs, so they must beat the largest that chance gives among as many.
    needed = math.sqrt(2 * math.log(math.comb(len(signs.names), 2))) + 1
    real = [one for one in candidates if one is not None]
    passed = {(frozenset(one.shown), one.rarer): one for one in reversed(real) if one.coincidence >= needed}
    pairs = _pairs(signs, {sign for one in passed.values() for sign in one.shown}, needed)
    ranked = sorted([*passed.values(), *pairs], key=lambda one: -(one.presence > 0.5).sum())
    return Found(ranked, sum(one.coincidence < needed for one in real), fit)


def _pairs(signs: Signs, placed: set[int], needed: float) -> list[Combination]:
    """The strongest pairs that beat chance but are in no combination yet.

    Two signs alone say too little about a row for the model to keep a feature for them, so these are simply counted.
    """
    centred = np.nan_to_num(signs.rows - np.nanmean(signs.rows, axis=0))
    centred /= np.linalg.norm(centred, axis=0).clip(min=1e-300)
    strengths, found = np.triu(centred.T @ centred, 1) * math.sqrt(len(centred)), []
    candidates = [pair for pair in np.argwhere(strengths >= needed).tolist() if not placed.issuperset(pair)]
    for first, second in sorted(candidates, key=lambda pair: -strengths[*pair])[: 10 * _MOST_PAIRS]:
        both = (signs.rows[:, first] == 1) & (signs.rows[:, second] == 1)
        if both.sum() >= _FEWEST_MEETINGS and (coincidence := signs.coincidence(first, [second])) >= needed:
            found.append(Combination(None, (first, second), (), both * 1.0, math.nan, coincidence))
    return sorted(found, key=lambda one: -one.coincidence)[:_MOST_PAIRS]


def rates(values: FloatArray, presence: FloatArray) -> tuple[FloatArray, FloatArray]:
    """How often each column of `values` shows in the rows that likely have a pattern, and in the other rows."""
    sides = np.array([presence > 0.5, presence <= 0.5], np.float64)
    inside, outside = sides @ np.nan_to_num(values) / (sides @ ~np.isnan(values)).clip(min=1)
    return inside, outside


def _combination(signs: Signs, fit: features.FeatureFit, name: str, presence: FloatArray) -> Combination | None:
    """A feature's clear signs, if it ties at least two subjects together."""
    effects = fit.effects[fit.effects["feature"] == name].set_index("column").reindex(range(len(signs.names)))
    inside, outside = rates(signs.rows, presence)
    raised = np.flatnonzero((effects["low"] > 0) & (inside >= _LEAST_RATE) & (inside >= _LEAST_LIFT * outside))
    ties = {sign: signs.coincidence(sign, raised) for sign in raised[np.argsort(-inside[raised])].tolist()}
    shown = tuple(sign for sign, tie in ties.items() if tie >= _LEAST_TIE) or tuple(ties)[:1]
    shortfalls = {
        int(sign): -signs.coincidence(int(sign), shown)
        for sign in np.flatnonzero((effects["high"] < 0) & (_LEAST_LIFT * inside <= outside))
        if signs.subjects[sign] not in {signs.subjects[one] for one in shown}
    }
    rarer = tuple(sign for sign, shortfall in shortfalls.items() if shortfall >= _LEAST_SHORTFALL)
    if len({signs.subjects[sign] for sign in raised}) < 2 and not rarer:
        return None
    coincidence = max([*(signs.coincidence(sign, shown) for sign in shown), *(shortfalls[sign] for sign in rarer)])
    return Combination(name, shown, rarer, presence, float(fit.features.loc[name, "support"]), coincidence)
