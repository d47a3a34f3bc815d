"""The number N of 0/1 labellings of some points that a monotone function can give: the antichains of their order."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from whyfore.common.arrays import Seed
from whyfore.common.errors import InputError
from whyfore.monotone.annealing import Annealer
from whyfore.monotone.bounds import chain_bound, forest_bound, tree_of_chains_bound
from whyfore.monotone.columns import Signs
from whyfore.monotone.exact import count_easy_parts
from whyfore.monotone.order import Order, dominance_order

_EXACT_STEPS = 2_000_000


@dataclass(frozen=True)
class Count:
    """N, in bits. `lower` and `upper` are proven; `interval` holds with the confidence asked for."""

    log2: float  # of N if that is known, and else of an unbiased estimate, kept within the proven bounds
    lower: float
    upper: float
    interval: tuple[float, float]
    points: int  # distinct ones
    width: int
    bounds: dict[str, float]  # each upper bound, by name
    exact: int | None = field(repr=False)  # may have more digits than Python prints


def count_labellings(
    points: Any, signs: Signs = 1, *, confidence: float = 0.95, effort: float = 1.0, rng: Seed = 0
) -> Count:
    """Count the monotone labellings of `points` (rows, columns): exactly where that is feasible, else by sampling.

    Always 2^width ≤ N ≤ tree of chains ≤ chains ≤ 2^points. `effort` scales the steps spent.
    """
    check_settings(confidence, effort)
    return count_order(dominance_order(points, signs), effort, np.random.default_rng(rng), confidence)


def check_settings(confidence: float = 0.95, effort: float = 1.0) -> None:
    if not 0 < confidence < 1:
        raise InputError(f"The confidence must lie between 0 and 1, as 0.95 does. Got {confidence!r}.")
    if not 0 < effort <= 100:
        raise InputError(f"The effort must be above 0 and at most 100. Got {effort!r}.")


def count_order(order: Order, effort: float, rng: np.random.Generator, confidence: float | None = None) -> Count:
    """Without a `confidence`, the interval is the proven one, which saves the backward run."""
    product, rest = count_easy_parts(order, int(effort * _EXACT_STEPS))
    known, bounds = math.log2(product), _upper_bounds(order)
    if not len(rest):
        return Count(known, known, known, (known, known), len(order), order.width, bounds, product)
    hard = order if len(rest) == len(order) else order.among(rest)
    lower = known + hard.width
    upper = min(bounds.values()) if hard is order else min(*bounds.values(), known + min(_upper_bounds(hard).values()))
    annealer = Annealer(hard, effort, rng)
    estimate, low, high = min(max(known + annealer.forward(), lower), upper), lower, upper
    if confidence is not None:
        slack, backward = math.log2(2 / (1 - confidence)), annealer.backward()  # Markov's inequality, on each side
        low = max(lower, estimate - slack)
        high = upper if backward is None else min(upper, max(known + backward + slack, estimate))
    return Count(estimate, lower, upper, (low, high), len(order), order.width, bounds, None)


def _upper_bounds(order: Order) -> dict[str, float]:
    return {"chains": chain_bound(order), "forest": forest_bound(order), "tree of chains": tree_of_chains_bound(order)}
