"""Capacity and VC entropy of the monotone functions, for a distribution of inputs."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from whyfore.common.arrays import BoolArray, FloatArray, IntArray, Seed, kernel
from whyfore.common.errors import InputError
from whyfore.common.executors import run_jobs
from whyfore.monotone.columns import Signs, as_table, resolve_signs, whole_number
from whyfore.monotone.counting import check_settings, count_order
from whyfore.monotone.density import KernelDensity
from whyfore.monotone.order import MOST_POINTS, order_of
from whyfore.monotone.points import signed_points

type Draw = Callable[[int, np.random.Generator], Any]

MOST_CAPACITY = 2048
_MOST_ENUMERATED = 8
_FEWEST_TRIALS = 20


@dataclass(frozen=True)
class Entropy:
    """log2 E[N] over samples of `size` points, from a few samples. `lower` and `upper` average their proven bounds."""

    size: int
    bits: float
    lower: float
    upper: float
    spread: float  # the standard deviation of log2 N between samples; if it is several bits, all three run low


def _sampler(distribution: Any, signs: Signs) -> tuple[Draw, IntArray]:
    """A checked function from (count, rng) to points, and their signs."""
    if not callable(distribution):
        return KernelDensity.of(distribution), signed_points(distribution, signs)[1]

    def draw(count: int, rng: np.random.Generator) -> FloatArray:
        points = signed_points(distribution(count, rng), signs)[0]
        if len(points) != count:
            raise InputError(f"Asked for {count} points, the distribution gave {len(points)}.")
        return points

    return draw, resolve_signs(signs, list(as_table(distribution(2, np.random.default_rng(0)))))


def vc_entropy(
    distribution: Any, size: int, signs: Signs = 1, *, samples: int = 8, effort: float = 0.2, rng: Seed = 0
) -> Entropy:
    """The annealed VC entropy: log2 of the mean number of monotone labellings of `size` random points.

    `distribution` is a function from (count, numpy Generator) to points, or a table, whose kernel density is used.
    """
    size, samples = whole_number("size", size, 1, MOST_POINTS), whole_number("samples", samples, 2, 100_000)
    check_settings(effort=effort)
    draw, resolved = _sampler(distribution, signs)

    def bits(generator: np.random.Generator) -> tuple[float, float, float]:
        count = count_order(order_of(draw(size, generator), resolved), effort, generator)
        return count.log2, count.lower, count.upper

    counts = np.array(run_jobs(bits, np.random.default_rng(rng).spawn(samples), "Counting labellings"))
    mean, lower, upper = (np.logaddexp2.reduce(counts) - math.log2(samples)).tolist()
    return Entropy(size, mean, lower, upper, float(counts[:, 0].std(ddof=1)))


def capacity(distribution: Any, signs: Signs = 1, *, trials: int = 2000, rng: Seed = 0) -> float:
    """The most random points whose coin-flip labels are monotone at least half the time; infinity past 2,048.

    A linear classifier's is about 2 (columns + 1). `distribution` is as for `vc_entropy`.
    """
    trials, generator = whole_number("trials", trials, 1, 100_000), np.random.default_rng(rng)
    draw, resolved = _sampler(distribution, signs)
    # A free column counts both ways, since x ≤ x' and −x ≤ −x' only where the two are equal.
    columns = np.r_[np.arange(len(resolved)), np.flatnonzero(resolved == 0)]
    factors = np.r_[np.where(resolved, resolved, 1), np.full(np.sum(resolved == 0), -1)]

    def rising(count: int, size: int) -> FloatArray:
        return np.ascontiguousarray(draw(count * size, generator)[:, columns] * factors).reshape(count, size, -1)

    chances = _enumerated_chances(rising(trials, _MOST_ENUMERATED))
    if chances[-1] < 0.5:
        return float(np.sum(chances >= 0.5))
    accepted: list[int] = []
    size = 2 * _MOST_ENUMERATED
    for _ in range(trials):
        points, labels = rising(1, size)[0], generator.random(size) < 0.5
        while (run := _consistent_run(points, labels)) == len(points) < MOST_CAPACITY:
            points, labels = np.r_[points, rising(1, run)[0]], np.r_[labels, generator.random(run) < 0.5]
        accepted.append(run)
        if len(accepted) == _FEWEST_TRIALS and min(accepted) == MOST_CAPACITY:
            break
    median = np.quantile(accepted, 0.5, method="higher")
    return math.inf if median == MOST_CAPACITY else float(median)


def _enumerated_chances(samples: FloatArray) -> FloatArray:
    """E[N] / 2^n for the first n = 1, 2, ... points of each sample, by listing every antichain."""
    is_antichain, chances = np.ones((len(samples), 1), bool), []
    for n in range(samples.shape[1]):
        earlier, point = samples[:, :n], samples[:, n : n + 1]
        below, above = (earlier <= point).all(axis=2), (earlier >= point).all(axis=2)
        clashes = ((below | above) << np.arange(n)).sum(axis=1, keepdims=True)
        is_new = ~np.any(below & above, axis=1, keepdims=True)
        is_antichain = np.hstack([is_antichain, is_antichain & (np.arange(2**n) & clashes == 0) & is_new])
        chances.append(is_antichain.mean())
    return np.array(chances)


@kernel
def _consistent_run(points: FloatArray, labels: BoolArray) -> int:
    """How many points come before the first that puts a 1 at or below a 0."""
    for new in range(len(points)):
        for old in range(new):
            if labels[new] != labels[old]:
                one, zero = (new, old) if labels[new] else (old, new)
                column = 0
                while column < points.shape[1] and points[one, column] <= points[zero, column]:
                    column += 1
                if column == points.shape[1]:
                    return new
    return len(points)
