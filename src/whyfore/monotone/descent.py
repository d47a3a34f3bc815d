"""Projected L-BFGS on the network's objective, compiled whole: a step on a small table takes microseconds."""

import numpy as np

from whyfore.common.arrays import FloatArray, fast_kernel
from whyfore.common.loops import add_scaled, dot
from whyfore.monotone.objective import Problem, Singles, add_penalty, misfit

_MEMORY = 8
_MOST_BACKTRACKS = 12
_PATIENCE = 3
_TOLERANCE = 1e-4


@fast_kernel
def _apply_inverse_hessian(
    vector: FloatArray, moves: FloatArray, changes: FloatArray, curvatures: FloatArray, count: int, diagonal: FloatArray
) -> None:
    """The two-loop recursion, in place, over the last of the `count` pairs stored so far."""
    shares, oldest, scale = np.empty(_MEMORY), max(count - _MEMORY, 0), 1.0
    for pair in range(count - 1, oldest - 1, -1):
        m = pair % _MEMORY
        shares[m] = dot(moves[m], vector) / curvatures[m]
        add_scaled(vector, -shares[m], changes[m])
    if count:
        m, size = (count - 1) % _MEMORY, 1e-300
        for i in range(len(vector)):
            size += changes[m, i] * changes[m, i] * diagonal[i]
        scale = curvatures[m] / size
    for i in range(len(vector)):
        vector[i] *= scale * diagonal[i]
    for pair in range(oldest, count):
        m = pair % _MEMORY
        add_scaled(vector, shares[m] - dot(changes[m], vector) / curvatures[m], moves[m])


@fast_kernel
def descend(
    theta: FloatArray,
    bounds: FloatArray,
    diagonal: FloatArray,
    problem: Problem,
    weights: Singles,
    strengths: FloatArray,
    steps: int,
) -> None:
    """Improve `theta` in place, within `bounds` (2, parameters). `diagonal` guesses the inverse Hessian's.

    Stops after `steps`, or when a few steps running each gain next to nothing.
    """
    size = len(theta)
    gradient, trial, trial_gradient = np.empty(size), np.empty(size), np.empty(size)
    direction, free = np.empty(size), np.empty(size)
    moves, changes, curvatures = np.empty((_MEMORY, size)), np.empty((_MEMORY, size)), np.empty(_MEMORY)
    scores = np.empty(weights.shape, np.float32)
    value = misfit(theta, problem, weights, gradient, scores) + add_penalty(theta, problem, strengths, gradient)
    count = stalled = size * 0  # not a literal, for which numba would compile the recursion a second time
    for _ in range(steps):
        for i in range(size):
            held = (theta[i] <= bounds[0, i] and gradient[i] >= 0) or (theta[i] >= bounds[1, i] and gradient[i] <= 0)
            free[i] = 0.0 if held else 1.0
            direction[i] = -gradient[i] * free[i]
        _apply_inverse_hessian(direction, moves, changes, curvatures, count, diagonal)

        length, gain = 1.0, 0.0
        for _ in range(_MOST_BACKTRACKS):
            for i in range(size):
                trial[i] = min(max(theta[i] + length * direction[i] * free[i], bounds[0, i]), bounds[1, i])
            gain = value - misfit(trial, problem, weights, trial_gradient, scores)
            gain -= add_penalty(trial, problem, strengths, trial_gradient)
            if gain > 0:
                break
            length *= 0.3
        if not gain > 0:
            if count == 0:
                return
            count = 0
            continue

        m = count % _MEMORY
        for i in range(size):
            moves[m, i], changes[m, i] = trial[i] - theta[i], (trial_gradient[i] - gradient[i]) * free[i]
            theta[i], gradient[i] = trial[i], trial_gradient[i]
        curvatures[m] = dot(moves[m], changes[m])
        count = count + 1 if curvatures[m] > 1e-12 else 0
        value -= gain
        stalled = stalled + 1 if gain < _TOLERANCE * abs(value) else 0
        if stalled == _PATIENCE:
            return
