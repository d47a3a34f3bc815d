"""Kernels for `project`: minimise ½ Σ max(s G + u_i + v_j, 0)² − r·u − c·v over the shifts u and v.

`shifts` and `margins` hold the rows' numbers, then the columns'. The gradient is the miss of the sums, and the Hessian
is the pattern of positive cells, with their counts on its diagonal.
"""

import numpy as np
from numpy.typing import NDArray

from whyfore.common.arrays import FloatArray, IntArray, fast_kernel
from whyfore.common.loops import add_scaled, copy, dot

MOST_STEPS = 600


@fast_kernel
def _settle(values: FloatArray, shrink: float, margins: FloatArray, shifts: FloatArray) -> None:
    """Nearly meet each row's sum alone, then each column's, by a few Newton steps on one shift.

    A line whose cells are all zero is first lifted until its largest cell is its sum, which the joint step cannot see.
    """
    height, width = values.shape
    column_shifts = shifts[height:]
    for i in range(height):
        top = -np.inf
        for j in range(width):
            top = max(top, shrink * values[i, j] + column_shifts[j])
        shift = shifts[i] if 0 < shifts[i] + top < margins[i] else margins[i] - top
        for _ in range(3):
            total, count = 0.0, 0.0
            for j in range(width):
                cell = shrink * values[i, j] + shift + column_shifts[j]
                total += cell if cell > 0 else 0.0
                count += 1.0 if cell > 0 else 0.0
            shift += (margins[i] - total) / max(count, 1.0)
        shifts[i] = shift
    for _ in range(4):
        totals, counts, tops = np.zeros(width), np.zeros(width), np.full(width, -np.inf)
        for i in range(height):
            shift = shifts[i]
            for j in range(width):
                cell = shrink * values[i, j] + shift + column_shifts[j]
                totals[j] += cell if cell > 0 else 0.0
                counts[j] += 1.0 if cell > 0 else 0.0
                tops[j] = cell if cell > tops[j] else tops[j]
        for j in range(width):
            wanted = margins[height + j]
            column_shifts[j] += (wanted - totals[j]) / counts[j] if counts[j] else wanted - tops[j]


@fast_kernel
def newton(values: FloatArray, shrink: float, margins: FloatArray, shifts: FloatArray, goal: float) -> int:
    """Move `shifts` until no sum misses by more than `goal`; gives the steps taken."""
    size = len(shifts)
    starts, partners = np.zeros(values.shape[0] + 1, np.int64), np.empty(values.size + 1, np.uint32)
    miss, counts, trial = np.empty(size), np.empty(size), np.empty(size)
    length, caution = 0.0, 0.03
    for steps in range(MOST_STEPS):
        if length < 0.1:  # at the start, and whenever a kink cut the last step short
            _settle(values, shrink, margins, shifts)
            _evaluate(values, shrink, margins, shifts, starts, partners, miss, counts)
        error = 0.0
        for k in range(size):
            error = max(error, abs(miss[k]))
        if error <= goal:
            return steps
        if steps and not 0.3 <= length < 1:  # damp more after a short step, and less after a whole one
            caution = max(caution / 4, 0.001) if length == 1 else min(4 * caution, 10.0)
        step = _direction(starts, partners, counts, miss, caution * min(error, 1.0) + 1e-13, min(0.1, error))
        # The slope along the step rises steadily, and unlike the objective it is not lost in rounding near the end.
        slope, length = dot(step, miss), 1.0
        short, short_slope, long, long_slope = 0.0, slope, 1.0, 0.0
        for _ in range(40):
            for k in range(size):
                trial[k] = shifts[k] + length * step[k]
            _evaluate(values, shrink, margins, trial, starts, partners, miss, counts)
            after = dot(step, miss)
            if after > -0.02 * slope:
                long, long_slope = length, after
            elif after < 0.6 * slope and length < 1:
                short, short_slope = length, after
            else:
                break
            length = short + (long - short) * min(0.9, max(0.25, short_slope / (short_slope - long_slope)))
        copy(shifts, trial)
    return MOST_STEPS


@fast_kernel
def _evaluate(
    values: FloatArray,
    shrink: float,
    margins: FloatArray,
    shifts: FloatArray,
    starts: IntArray,
    partners: NDArray[np.uint32],
    miss: FloatArray,
    counts: FloatArray,
) -> None:
    """Fill in the positive cells, row by row, with each line's count of them and the miss of its sum."""
    height, width = values.shape
    column_shifts = shifts[height:]
    for k in range(len(miss)):
        miss[k], counts[k] = -margins[k], 0.0
    end = np.uint64(0)
    for i in range(height):
        shift = shifts[i]
        for j in range(width):
            if shrink * values[i, j] + shift + column_shifts[j] > 0:
                partners[end] = height + j
                end += np.uint64(1)
        starts[i + 1] = end
        for place in range(starts[i], starts[i + 1]):
            k = partners[place]
            cell = shrink * values[i, k - height] + shift + shifts[k]
            miss[i] += cell
            miss[k] += cell
            counts[k] += 1
        counts[i] = starts[i + 1] - starts[i]


@fast_kernel
def _direction(
    starts: IntArray,
    partners: NDArray[np.uint32],
    counts: FloatArray,
    miss: FloatArray,
    damping: float,
    accuracy: float,
) -> FloatArray:
    """Newton's step, by conjugate gradients with the diagonal as preconditioner."""
    size = len(miss)
    step, residual, search, image = np.zeros(size), np.empty(size), np.zeros(size), np.empty(size)
    for k in range(size):
        residual[k] = -miss[k]
    before, enough = np.inf, accuracy**2 * dot(miss, miss) + 1e-32
    for _ in range(size + 20):
        weighted = 0.0
        for k in range(size):
            image[k] = residual[k] / (counts[k] + damping)
            weighted += residual[k] * image[k]
        for k in range(size):
            search[k] = image[k] + weighted / before * search[k]
            image[k] = (counts[k] + damping) * search[k]
        for i in range(len(starts) - 1):
            total, own = 0.0, search[i]
            for place in range(np.uint64(starts[i]), np.uint64(starts[i + 1])):
                total += search[partners[place]]
                image[partners[place]] += own
            image[i] += total
        length, before = weighted / dot(search, image), weighted
        add_scaled(step, length, search)
        add_scaled(residual, -length, image)
        if dot(residual, residual) <= enough:
            break
    return step
