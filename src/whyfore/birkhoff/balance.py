"""The solver behind `scale`: Sinkhorn's iteration while it contracts quickly, Newton's method when it does not.

For a kernel K and column factors b, the row factors a = r / (K b) make the rows right. What is left is to minimise the
convex function f(log b) = Σ r log(K b) − Σ c log b, whose gradient is the columns' miss. With X = diag(a) K diag(b),
its Hessian is diag(X'1) − X' diag(1/r) X.

A matrix here is a dense array or a CSR array. Every margin is positive, and every cell that is not zero is usable.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import blas, lapack

from whyfore.common.arrays import FloatArray

_EASY_SPAN = 30.0  # logarithms that span more are shrunk, and grown back in stages
_GROWTH = 4.0
_STAGE_TOLERANCE = 0.1
_LOWEST = -230.0  # the square of its exponential is still a normal number
_LONGEST_STEP = 12.0
_FURTHEST = np.exp(60.0)  # factors beyond this would bring the cells raised to _LOWEST into play
_MOST_NEWTON_STEPS = 50
_MOST_RESTARTS = 5


@dataclass(frozen=True)
class Balance:
    """The scaled matrix, the logarithms of its factors, and the steps taken."""

    matrix: Any
    log_row_factors: FloatArray
    log_column_factors: FloatArray
    steps: int


def balance_weights(weights: Any, rows: FloatArray, columns: FloatArray, tolerance: float) -> Balance:
    """Easy inputs finish in a few Sinkhorn steps, without the cost of a logarithm and an exponential for each cell."""
    with np.errstate(all="ignore"):
        factors, error, steps = _sinkhorn(weights, rows, columns, np.ones(len(columns)), tolerance)
        if error <= tolerance:
            row_factors = rows / (weights @ factors)
            matrix = _combine(np.multiply, weights, row_factors, factors)
            return Balance(matrix, np.log(row_factors), np.log(factors), steps)
        return balance_logarithms(_with(weights, np.log(_values(weights))), rows, columns, tolerance)


def balance_logarithms(scores: Any, rows: FloatArray, columns: FloatArray, tolerance: float) -> Balance:
    """Scale exp(scores), however far the scores spread."""
    row_top = _largest(scores, axis=1)
    scores = _combine(np.subtract, scores, row_top, None)
    column_top = _largest(scores, axis=0)
    _combine(np.subtract, scores, None, column_top, in_place=True)
    potential, met, steps = _follow_stages(scores, rows, columns, _STAGE_TOLERANCE, tolerance)
    if not met:
        # A small flow that rough stages overlook may need a potential to travel far. Exact stages carry it along.
        potential, _, more = _follow_stages(scores, rows, columns, tolerance, tolerance)
        steps += more
    top = _exponentiate(_combine(np.add, scores, None, potential, in_place=True), -np.inf)
    if np.abs(potential).max() > 1e3:  # sums of such large numbers were rounded coarsely
        factors, _, more = _refine(scores, rows, columns, tolerance)
        _combine(np.multiply, scores, None, factors, in_place=True)
        potential, steps = potential + np.log(factors), steps + more
    row_factors = rows / (scores @ np.ones(len(columns)))
    _combine(np.multiply, scores, row_factors, None, in_place=True)
    return Balance(scores, np.log(row_factors) - top - row_top, potential - column_top, steps)


def _follow_stages(
    scores: Any, rows: FloatArray, columns: FloatArray, stage_goal: float, goal: float
) -> tuple[FloatArray, bool, int]:
    """The logarithms of the column factors, whether they meet the goal, and the steps taken."""
    values, allowed = _values(scores), None
    if (lowest := values.min()) == -np.inf:
        allowed = values > -np.inf
        lowest = values.min(where=allowed, initial=0)
    stages = int(np.ceil(np.log(max(-lowest / _EASY_SPAN, 1)) / np.log(_GROWTH)))
    potential, kernel, steps = np.zeros(len(columns)), scores.copy(), 0
    for stage in range(stages, -1, -1):
        potential *= _GROWTH
        for _ in range(_MOST_RESTARTS):
            np.multiply(values, _GROWTH**-stage, out=_values(kernel))
            _exponentiate(_combine(np.add, kernel, None, potential + np.log(columns), in_place=True), _LOWEST)
            if allowed is not None:
                np.multiply(_values(kernel), allowed, out=_values(kernel))
            factors, error, taken = _refine(kernel, rows, columns, stage_goal if stage else goal)
            potential += np.log(factors)
            potential -= np.median(potential) if stage else 0
            steps += taken
            if error < np.inf:
                break
    return potential + np.log(columns), error <= max(goal, 1e-12, 1e-15 * np.abs(potential).max()), steps


def _exponentiate(scores: Any, lowest: float) -> FloatArray:
    """In place, with each row's largest score taken off; gives those scores."""
    top = _largest(scores, axis=1)
    values = _values(_combine(np.subtract, scores, top, None, in_place=True))
    np.exp(np.maximum(values, lowest, out=values), out=values)
    return top


def _sinkhorn(
    kernel: Any, rows: FloatArray, columns: FloatArray, factors: FloatArray, goal: float
) -> tuple[FloatArray, float, int]:
    """Iterate until the goal is met, or the rate so far says that Newton's method would get there sooner."""
    newton_cost = 60 if sparse.issparse(kernel) else 10 + len(columns) / 12
    transposed, before, steps = kernel.T, np.inf, 0
    while True:
        ratio = factors * (transposed @ (rows / (kernel @ factors))) / columns
        error = float(np.abs(ratio - 1).max())
        steps += 1
        if not goal < error < np.inf:
            return factors, error, steps
        reach = newton_cost * (2 if goal > 1e-3 else 4)
        if steps > 3 and (error >= before or error * (error / before) ** reach > goal):
            return factors, error, steps
        factors, before = factors / ratio, error


def _refine(kernel: Any, rows: FloatArray, columns: FloatArray, goal: float) -> tuple[FloatArray, float, int]:
    """Column factors, their error and the steps. An infinite error says to go on with a kernel made anew."""
    factors, error, steps = _sinkhorn(kernel, rows, columns, np.ones(len(columns)), goal)
    transposed, best, stalled = kernel.T, np.inf, 0
    for _ in range(_MOST_NEWTON_STEPS):
        if factors.max() > _FURTHEST * factors.min():
            return factors, np.inf, steps
        if error <= goal:
            break
        sums = kernel @ factors
        reached = factors * (transposed @ (rows / sums))
        error = float(np.abs(reached / columns - 1).max())
        best, stalled = (error, 0) if error < best else (best, stalled + 1)
        if error <= goal or (stalled > 3 and error < 1e-12):
            break
        # In these units the Hessian is a diagonal near 1 less the Gram matrix of `spread`, whatever the margins.
        root = np.sqrt(columns)
        spread = _combine(np.multiply, kernel, np.sqrt(rows) / sums, factors / root)
        diagonal = reached / columns + 0.002 * min(error, 1) + 1e-14
        step = _solve(spread, diagonal, (columns - reached) / root, error) / root
        factors = _backtrack(kernel, rows, columns, factors, sums, step, step @ (reached - columns))
        # A Sinkhorn step costs little, and mends the small columns that the objective hardly feels.
        factors = columns / (transposed @ (rows / (kernel @ factors)))
        error = np.inf
        steps += 1
    return factors, error, steps


def _backtrack(
    kernel: Any,
    rows: FloatArray,
    columns: FloatArray,
    factors: FloatArray,
    sums: FloatArray,
    step: FloatArray,
    slope: float,
) -> FloatArray:
    length = _LONGEST_STEP / max(np.abs(step).max(), _LONGEST_STEP)
    for _ in range(30):
        trial: FloatArray = factors * np.exp(length * step)
        change = rows @ np.log(kernel @ trial / sums) - length * (columns @ step)
        if change <= 1e-4 * length * slope + 1e-14 * rows.sum():
            return trial
        length /= 2
    return factors


def _solve(spread: Any, diagonal: FloatArray, right: FloatArray, error: float) -> FloatArray:
    """Solve (diag(diagonal) − spread' spread) x = right."""
    if sparse.issparse(spread):
        return _solve_sparse(spread, diagonal, right, error)
    hessian = blas.dsyrk(-1.0, spread.T, lower=1)
    hessian.flat[:: len(diagonal) + 1] += diagonal
    _, solution, failed = lapack.dposv(hessian, right, lower=1, overwrite_a=1)
    return right / diagonal if failed else np.asarray(solution)


def _solve_sparse(spread: Any, diagonal: FloatArray, right: FloatArray, error: float) -> FloatArray:
    """Conjugate gradients suit well-connected patterns. Long, thin ones defeat them, but factorise cheaply."""
    from scipy.sparse import csgraph, linalg

    height, width = spread.shape
    transposed = spread.T
    hessian = linalg.LinearOperator((width, width), lambda x: diagonal * x - transposed @ (spread @ x), dtype=float)
    jacobi = sparse.diags_array(1 / np.maximum(diagonal - spread.power(2).sum(axis=0), 1e-14))
    accuracy = min(0.1, np.sqrt(error))
    solution, unfinished = linalg.cg(hessian, right, rtol=accuracy, maxiter=150, M=jacobi)
    if not unfinished:
        return np.asarray(solution)
    whole = sparse.block_array([[sparse.eye_array(height), spread], [transposed, sparse.diags_array(diagonal)]]).tocsr()
    place = np.argsort(csgraph.reverse_cuthill_mckee(whole, symmetric_mode=True))
    widths = place - np.minimum.reduceat(place[whole.indices], whole.indptr[:-1])
    if np.square(widths, dtype=float).sum() > 2e4 * whole.nnz:
        return np.asarray(linalg.cg(hessian, right, solution, rtol=accuracy, maxiter=2000, M=jacobi)[0])
    factor = linalg.splu(whole.tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    return np.asarray(factor.solve(np.append(np.zeros(height), right))[height:])


def _values(matrix: Any) -> FloatArray:
    return matrix if isinstance(matrix, np.ndarray) else np.asarray(matrix.data)


def _with(matrix: Any, values: FloatArray) -> Any:
    if isinstance(matrix, np.ndarray):
        return values
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def _combine(
    operation: np.ufunc, matrix: Any, by_row: FloatArray | None, by_column: FloatArray | None, in_place: bool = False
) -> Any:
    """Apply `operation` to each cell and its row's number, then to the result and its column's number."""
    values, full = _values(matrix), isinstance(matrix, np.ndarray)
    out = values if in_place else None
    if by_row is not None:
        values = out = operation(values, by_row[:, None] if full else by_row.repeat(np.diff(matrix.indptr)), out=out)
    if by_column is not None:
        values = operation(values, by_column if full else by_column[matrix.indices], out=out)
    return matrix if in_place else _with(matrix, values)


def _largest(matrix: Any, axis: int) -> FloatArray:
    if isinstance(matrix, np.ndarray):
        return np.asarray(matrix.max(axis=axis))
    lines = matrix if axis else matrix.tocsc()
    return np.asarray(np.maximum.reduceat(lines.data, lines.indptr[:-1]))
