"""Match probabilities by Markov chain, for components too large for the exact tables.

One move lets a row draw another column in proportion to its weights. That displaces the column's owner, who draws in
turn, until someone takes a free column or no partner (a path), or displaces a row that has drawn already (a cycle; the
rows before the cycle stay put). Any two matchings differ by such paths and cycles, so no sparse pattern traps the
chain, as it does one that only swaps pairs. With Z a row's total weight, the acceptance ratio is
Π (Z − old weight) / (Z − new weight), times the ratio of the no-partner weights of the columns freed and filled.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from whyfore.birkhoff.assignment import best_matching
from whyfore.birkhoff.pattern import Cells
from whyfore.birkhoff.random_bits import STRIDE, uniform
from whyfore.common.arrays import FloatArray, IntArray, kernel
from whyfore.common.executors import run_jobs

_CHAINS = 8
_FIRST_SWEEPS = 500
_MOST_STEPS = 400_000_000  # a chain's budget, counted in rows that draw


@dataclass
class _Chain:
    choice: IntArray  # each row's place among the cells
    visits: FloatArray
    moves: int  # in a sweep
    rng: np.random.Generator


def solve_by_sampling(
    weights: FloatArray,
    row_alone: FloatArray,
    column_alone: FloatArray,
    draws: int,
    tolerance: float,
    rng: np.random.Generator,
) -> tuple[FloatArray, IntArray, float]:
    """Probabilities, draws and the largest standard error. Runs until that is under `tolerance` or the budget ends."""
    height, width = weights.shape
    options = np.column_stack([weights, row_alone])
    cells = Cells.where(options > 0)
    odds = options[cells.row, cells.column]
    starts = np.searchsorted(cells.row, np.arange(height + 1))
    running = options.cumsum(axis=1)[cells.row, cells.column]
    model = starts, np.ascontiguousarray(cells.column), odds, running, np.append(column_alone, 1.0)

    def start(chain_rng: np.random.Generator) -> _Chain:
        """Scattered starts make chains that are stuck disagree."""
        with np.errstate(divide="ignore"):
            noisy = np.log(weights) + chain_rng.gumbel(size=weights.shape)
            partner = best_matching(noisy, np.log(row_alone), np.log(column_alone))
        wanted = np.arange(height) * (width + 1) + partner % (width + 1)
        choice = np.searchsorted(cells.row * (width + 1) + cells.column, wanted)
        chain = _Chain(choice, np.zeros(len(odds)), height, chain_rng)
        # From here on a sweep has about four draws a row, however long the walks are.
        chain.moves = int(np.clip(4 * height * height // advance(chain, 1), 1, height))
        advance(chain, _FIRST_SWEEPS)
        chain.visits[:] = 0
        return chain

    def advance(chain: _Chain, sweeps: int) -> int:
        return _run(*model, chain.choice, chain.visits, sweeps, chain.moves, int(chain.rng.integers(2**63)))

    chains = run_jobs(start, rng.spawn(_CHAINS), "Starting the chains")
    done, more, steps = 0, _FIRST_SWEEPS, 0
    while True:
        steps += max(run_jobs(partial(advance, sweeps=more), chains, "Sampling matchings"))
        done += more
        shares = np.array([chain.visits for chain in chains]) / done
        error = float(shares.std(axis=0, ddof=1).max() / np.sqrt(_CHAINS))
        if error <= tolerance or steps >= _MOST_STEPS / _CHAINS:
            break
        more = int(done * min(max(1.2 * (error / tolerance) ** 2 - 1, 0.3), 3, _MOST_STEPS / _CHAINS / steps))
    probabilities = np.zeros_like(options)
    probabilities[cells.row, cells.column] = shares.mean(axis=0)
    # The spread of the chains' means shows how many sweeps one independent draw costs.
    spacing = int(np.clip(8 * error**2 * _CHAINS * done, 5, done))
    matchings = np.empty((draws, height), np.int64)
    for draw in range(draws):
        advance(chains[draw % _CHAINS], spacing)
        matchings[draw] = cells.column[chains[draw % _CHAINS].choice]
    return probabilities[:, :-1], np.where(matchings < width, matchings, -1), error


@kernel
def _run(
    starts: IntArray,
    column: IntArray,
    odds: FloatArray,
    running: FloatArray,
    column_alone: FloatArray,
    choice: IntArray,
    visits: FloatArray,
    sweeps: int,
    moves: int,
    seed: int,
) -> int:
    """Move `choice` on and count its visits; gives the steps taken. The last column stands for no partner."""
    height, nobody = len(choice), len(column_alone) - 1
    owner, place_in_walk = np.full(nobody + 1, -1), np.full(height, -1)
    walk, drawn = np.empty(height, np.int64), np.empty(height, np.int64)
    for row in range(height):
        owner[column[choice[row]]] = row
    state, steps = np.uint64(seed), 0
    for _ in range(sweeps):
        for _ in range(moves):
            owner[nobody] = -1
            state += STRIDE
            row, length = int(uniform(state) * height), 0
            while row >= 0 and place_in_walk[row] < 0:
                state += STRIDE
                cell = _draw_another(starts[row], starts[row + 1] - 1, choice[row], odds, running, uniform(state))
                walk[length], drawn[length], place_in_walk[row] = row, cell, length
                length += 1
                row = owner[column[cell]]
            steps += length
            first, ratio = 0, 1.0
            if row >= 0:
                first = place_in_walk[row]
            else:
                ratio = column_alone[column[choice[walk[0]]]] / column_alone[column[drawn[length - 1]]]
            for step in range(length):
                row = walk[step]
                place_in_walk[row] = -1
                if step >= first:
                    total = running[starts[row + 1] - 1]
                    ratio *= (total - odds[choice[row]]) / (total - odds[drawn[step]])
            state += STRIDE
            # Never being sure to move keeps a chain with only two states from alternating between them.
            if uniform(state) < 0.9 * min(ratio, 1.0) and ratio > 0:
                owner[column[choice[walk[first]]]] = -1
                for step in range(first, length):
                    choice[walk[step]] = drawn[step]
                    owner[column[drawn[step]]] = walk[step]
        for row in range(height):
            visits[choice[row]] += 1
    return steps


@kernel
def _draw_another(low: int, high: int, current: int, odds: FloatArray, running: FloatArray, chance: float) -> int:
    """A cell from `low` to `high` other than `current`, by bisection of the running sums; `current` if it is alone."""
    target = chance * (running[high] - odds[current])
    if current > low and target < running[current - 1]:
        high = current - 1
    else:
        target += odds[current]
        low = min(current + 1, high)
    while low < high:
        middle = (low + high) // 2
        if running[middle] > target:
            high = middle
        else:
            low = middle + 1
    return low
