"""Estimates of the number N of monotone labellings, by annealed importance sampling.

A labelling at Hamming distance D from a central one weighs exp(−βD). The total weight is 1 at a large β and N at β = 0.
Sixty-four Markov chains run at once, one in each bit of a word.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy.special import logsumexp

from whyfore.common.arrays import FloatArray, IntArray, inner_kernel, kernel
from whyfore.monotone.bits import Words
from whyfore.monotone.order import Order

_COLDEST = 1e-7  # tan θ, where β = −2 ln tan θ; any labelling but the centre then weighs under 1e-14
_FEWEST_STEPS, _MOST_STEPS = 200, 8000
_VISITS = 4e7  # to points, in one pass at effort 1
_GOLDEN, _MIX_A, _MIX_B = map(np.uint64, (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB))


class _Neighbours(NamedTuple):
    lower_starts: Any
    lower: Any
    upper_starts: Any
    upper: Any


@inner_kernel
def _random_word(counter: int) -> int:
    """SplitMix64. Being a function of a counter, it lets two runs share their random bits."""
    z = np.uint64(counter) * _GOLDEN
    z = (z ^ (z >> np.uint64(30))) * _MIX_A
    z = (z ^ (z >> np.uint64(27))) * _MIX_B
    return np.int64(z ^ (z >> np.uint64(31)))  # type: ignore[return-value]


@inner_kernel
def _coins(wanted: int, chance: float, counter: int) -> int:
    """Set each bit of `wanted` with `chance`, by comparing a random binary fraction with it digit by digit."""
    heads = 0
    while wanted and chance > 0:
        word = _random_word(counter)
        counter, chance = counter + 1, 2 * chance
        if chance >= 1:
            heads |= wanted & word
            wanted, chance = wanted & ~word, chance - 1
        else:
            wanted &= word
    return heads


@inner_kernel
def _held_by_all(chains: int, state: Words, flip: int, points: Any, start: int, end: int) -> int:
    """Those of `chains` in which all of points[start:end] are labelled 1, or 0 where `flip` is −1."""
    for edge in range(start, end):
        if not chains:
            break
        chains &= state[points[edge]] ^ flip
    return chains


@inner_kernel
def _sweep(state: Words, centre: Words, neighbours: _Neighbours, chance: float, counter: int) -> None:
    """Redraw each label that its neighbours leave free; it differs from the centre's with `chance`."""
    lower_starts, lower, upper_starts, upper = neighbours
    for point in range(len(state)):
        # A 0 is free if all above it are 1, and a 1 if all below it are 0.
        free = _held_by_all(~state[point], state, 0, upper, upper_starts[point], upper_starts[point + 1])
        free |= _held_by_all(state[point], state, -1, lower, lower_starts[point], lower_starts[point + 1])
        drawn = centre[point] ^ _coins(free, chance, counter + 64 * point)
        state[point] = state[point] & ~free | drawn & free


@kernel
def _add_distances(state: Words, centre: Words, factor: float, totals: FloatArray) -> None:
    """Add factor · D to each chain's total. The 64 counts are kept side by side, one word to a binary digit."""
    digits = np.zeros(20, np.int64)
    for point in range(len(state)):
        carry, place = state[point] ^ centre[point], 0
        while carry:
            digits[place], carry = digits[place] ^ carry, digits[place] & carry
            place += 1
    for place in range(len(digits)):
        for chain in range(64):
            totals[chain] += factor * ((digits[place] >> chain & 1) << place)


@kernel
def _anneal(state: Words, centre: Words, neighbours: _Neighbours, betas: FloatArray, counter: int) -> FloatArray:
    """Move `state` through `betas`, and return each chain's log importance weight."""
    log_weights = np.zeros(64)
    for step in range(1, len(betas)):
        _add_distances(state, centre, betas[step - 1] - betas[step], log_weights)
        _sweep(state, centre, neighbours, 1 / (1 + math.exp(betas[step])), counter + 64 * len(state) * step)
    return log_weights


class Annealer:
    """Runs on one order. The number of steps depends on its size and on `effort`, never on the clock."""

    def __init__(self, order: Order, effort: float, rng: np.random.Generator) -> None:
        upper, lower = order.covers, order.covers.T.tocsr()
        arrays = lower.indptr, lower.indices, upper.indptr, upper.indices
        self._neighbours, self._rng = _Neighbours(*(array.astype(np.uint32) for array in arrays)), rng
        affordable = min(_VISITS / (len(order) + upper.nnz / 50), _MOST_STEPS)
        self._steps = max(int(effort * affordable), _FEWEST_STEPS)
        # A first centre: 1 where more lies below than above. A short run's majority vote is nearer the middle.
        reverse = Order(-order.ranks[::-1], -order.cell[::-1], order.point_of_row)
        self._centre = -(_sizes(reverse.above)[::-1] > _sizes(order.above)).astype(np.int64)
        state = self._centre.copy()
        self._run(state, np.zeros(self._steps // 4))
        self._centre = -(_sizes(state[:, None]) > 32).astype(np.int64)

    def _counter(self) -> int:
        return int(self._rng.integers(2**62))

    def _run(self, state: Words, betas: FloatArray) -> float:
        log_weights = _anneal(state, self._centre, self._neighbours, betas, self._counter())
        return float(logsumexp(log_weights) / math.log(2) - 6)

    def _betas(self) -> FloatArray:
        return np.asarray(-2 * np.log(np.tan(np.linspace(_COLDEST, np.pi / 4, self._steps))))

    def forward(self) -> float:
        """log2 of an unbiased estimate of N. It exceeds log2 N by t bits with probability at most 2^−t."""
        return self._run(self._centre.copy(), self._betas())

    def backward(self) -> float | None:
        """−log2 of an unbiased estimate of 1 / N, which falls t bits short with probability at most 2^−t."""
        state = self.uniform_labellings()
        return None if state is None else -self._run(state, self._betas()[::-1].copy())

    def uniform_labellings(self) -> Words | None:
        """64 exact draws by coupling from the past, or None if the chains mix too slowly. A retry would bias them."""
        now, size, zero = self._counter(), len(self._centre), np.zeros_like(self._centre)
        sweeps = 16
        while sweeps <= self._steps // 2:
            bottom, top = zero.copy(), ~zero
            for state in (bottom, top):
                _anneal(state, zero, self._neighbours, np.zeros(sweeps + 1), now - 64 * size * sweeps)
            if np.array_equal(bottom, top):
                return top
            sweeps *= 2
        return None


def _sizes(sets: Words) -> IntArray:
    return np.asarray(np.bitwise_count(sets.view(np.uint64)).sum(axis=1, dtype=np.int64))
