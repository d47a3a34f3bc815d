"""The No-U-Turn sampler (Hoffman and Gelman, 2014), multinomial (Betancourt, 2017) and without recursion.

It moves y, where the scores are centre + root·y, so `root` is a square root of the inverse mass matrix. It is compiled
with the density: a gradient often takes a few microseconds, which a call through Python would multiply.
"""

import math
from typing import NamedTuple

import numpy as np

from whyfore.common.arrays import FloatArray, fast_kernel, inner_kernel
from whyfore.common.loops import add_scaled, clear, copy, dot
from whyfore.model.engine.density import Density, log_density
from whyfore.model.engine.passes import add_passes, dot_passes

DEEPEST = 9
_TARGET_ACCEPTANCE = 0.8
_DIVERGENT_ENERGY = 1000.0
# A point is a vector: the position, the gradient, the momentum, and last the log density.
_CURRENT, _CANDIDATE, _ENDS = 0, 1, 2


class Tree(NamedTuple):
    """The metric, and working space."""

    centre: FloatArray
    root: FloatArray
    flat_root: FloatArray
    points: FloatArray  # (4, 3·size + 1): the current point, the subtree's candidate and the two ends
    sums: FloatArray  # (2, size): the momenta of the whole tree, and of the new subtree
    marks: FloatArray  # (DEEPEST, 2, size): at the first leaf of each open subtree, its momentum and the sum before it
    scores: FloatArray  # (2, size): scores and their gradient

    @classmethod
    def at(cls, centre: FloatArray, root: FloatArray) -> Tree:
        """A tree whose current point is `centre`."""
        size = len(centre)
        space = [(4, 3 * size + 1), (2, size), (DEEPEST, 2, size), (2, size)]
        return cls(np.array(centre), np.array(root, order="C"), root.flatten(), *map(np.zeros, space))


@fast_kernel
def run(
    density: Density, tree: Tree, rng: np.random.Generator, step: float, adapt: bool, budget: int, draws: FloatArray
) -> tuple[int, int, int, float]:
    """Fill `draws`, shaped (draws, 2, size), with y and its gradient, unless `budget` gradients are spent first.

    Returns the draws made, the gradients spent, the divergences and the step size, which `adapt` tunes by dual
    averaging.
    """
    size, current = len(tree.centre), tree.points[_CURRENT]
    spent = divergences = made = 0
    anchor, shortfall, mean_log_step = math.log(2 * step), 0.0, math.log(step)
    _leap(density, tree, current, 0.0)
    while made < len(draws) and spent < budget:
        for i in range(size):
            current[2 * size + i] = rng.standard_normal()
        # Jitter keeps the trajectory's length from resonating with a near-Gaussian posterior.
        acceptance, leaps, diverged = _transition(density, tree, rng, step * (0.85 + 0.3 * rng.random()))
        copy(draws[made, 0], current)
        copy(draws[made, 1], current[size:])
        made, spent, divergences = made + 1, spent + leaps, divergences + diverged
        if adapt:
            shortfall += (_TARGET_ACCEPTANCE - acceptance - shortfall) / (made + 10)
            step = math.exp(anchor - math.sqrt(made) * shortfall * 10)
            mean_log_step += (math.log(step) - mean_log_step) * made**-0.75
    return made, spent, divergences, math.exp(mean_log_step)


@inner_kernel
def _transition(density: Density, tree: Tree, rng: np.random.Generator, step: float) -> tuple[float, int, bool]:
    size, current, candidate = len(tree.centre), tree.points[_CURRENT], tree.points[_CANDIDATE]
    whole, part = tree.sums[0], tree.sums[1]
    copy(tree.points[_ENDS], current)
    copy(tree.points[_ENDS + 1], current)
    copy(whole, current[2 * size :])
    energy, weight, accepted, leaps = dot(whole, whole) / 2 - current[-1], 1.0, 0.0, 0
    for depth in range(DEEPEST):
        side = int(rng.random() < 0.5)
        end, new_weight = tree.points[_ENDS + side], 0.0
        momentum = end[2 * size : 3 * size]
        clear(part)
        for leaf in range(1 << depth):
            _leap(density, tree, end, step if side else -step)
            leaps += 1
            error = dot(momentum, momentum) / 2 - end[-1] - energy
            if not abs(error) < _DIVERGENT_ENERGY:
                return accepted / leaps, leaps, True
            chance = math.exp(min(-error, 600.0))
            accepted += min(chance, 1.0)
            new_weight += chance
            if rng.random() * new_weight <= chance:
                copy(candidate, end)
            if _subtree_turns(tree.marks, part, momentum, leaf):
                return accepted / leaps, leaps, False
        if rng.random() * weight < new_weight:
            copy(current, candidate)
        weight += new_weight
        add_scaled(whole, 1.0, part)
        if dot(whole, momentum) <= 0 or dot(whole, tree.points[_ENDS + 1 - side, 2 * size :]) <= 0:
            break
    return accepted / leaps, leaps, False


@inner_kernel
def _subtree_turns(marks: FloatArray, total: FloatArray, momentum: FloatArray, leaf: int) -> bool:
    """Add a leaf to `total`, and test each subtree that it closes: one for each trailing 1 of its number."""
    level, bits = 0, leaf >> 1
    while bits:
        level, bits = level + (bits & 1), bits >> 1
    if not leaf & 1:
        copy(marks[level, 0], momentum)
        copy(marks[level, 1], total)
    add_scaled(total, 1.0, momentum)
    while leaf & 1:
        first, before = marks[level, 0], marks[level, 1]
        if dot(first, total) <= dot(first, before) or dot(momentum, total) <= dot(momentum, before):
            return True
        level, leaf = level - 1, leaf >> 1
    return False


@inner_kernel
def _leap(density: Density, tree: Tree, point: FloatArray, step: float) -> None:
    size, scores, pulls = len(tree.centre), tree.scores[0], tree.scores[1]
    position, gradient, momentum = point[:size], point[size : 2 * size], point[2 * size : 3 * size]
    add_scaled(momentum, step / 2, gradient)
    add_scaled(position, step, momentum)
    copy(scores, tree.centre)
    dot_passes(scores, 1.0, position, tree.flat_root, 0, size)
    point[-1] = log_density(density, scores, pulls)
    clear(gradient)
    add_passes(gradient, 1.0, pulls, tree.flat_root, 0, size)
    add_scaled(momentum, step / 2, gradient)
