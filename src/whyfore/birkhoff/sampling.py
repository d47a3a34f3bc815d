"""Random matrices with given row and column sums."""

import itertools
import math
from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np

from whyfore.birkhoff.inputs import (
    Labels,
    Margin,
    Matrix,
    check_size,
    dense,
    read_count,
    read_margins,
    read_matrix,
    read_seed,
)
from whyfore.birkhoff.scaling import scale_checked
from whyfore.common.arrays import BoolArray, FloatArray, Seed
from whyfore.common.errors import InputError, unknown_name

METHODS = ("chain", "sinkhorn", "projection", "permutations", "orthogonal")
_ENTRIES: dict[str, Callable[[np.random.Generator, tuple[int, ...]], FloatArray]] = {
    "uniform": lambda rng, shape: rng.random(shape),
    "exponential": lambda rng, shape: rng.standard_exponential(shape),
    "normal": lambda rng, shape: rng.standard_normal(shape),
}
_OPTIONS = {
    "chain": ("rows", "columns", "allowed", "thin", "burn_in"),
    "sinkhorn": ("rows", "columns", "entries"),
    "projection": ("rows", "columns", "entries"),
    "permutations": (),
    "orthogonal": ("entries",),
}
_ALL_PERMUTATIONS_UP_TO = 6
_TOLERANCE = 1e-12
_NUMBERS_AT_ONCE = 2**17


def sample(
    n: int | tuple[int, int] | None = None,
    draws: int = 1,
    *,
    method: str = "chain",
    rows: Margin = None,
    columns: Margin = None,
    allowed: Matrix = None,
    entries: str | None = None,
    thin: int | None = None,
    burn_in: int | None = None,
    rng: Seed = None,
) -> FloatArray:
    """Random non-negative matrices with the given sums, shaped (draws, rows, columns).

    `n` is a size or a shape; it may be left out if the sums or `allowed` show it. Only the default method is uniform:

    - "chain": Gibbs moves on four cells, or along longer cycles where `allowed` has zeros. `thin` and `burn_in` count
      sweeps, and by default are set so that draws are nearly independent. `diagnose` measures that.
    - "sinkhorn" and "projection": `scale` or `project` a matrix of random `entries` ("uniform", "exponential" or,
      for projection, "normal").
    - "permutations": a flat Dirichlet mixture of all permutations, or above n = 6 of (n − 1)² + 1 random ones.
    - "orthogonal": the squares of Q in the QR factorisation of random `entries`; "normal" makes Q Haar-distributed.

    >>> sample(3, 2, rng=1).sum(axis=2).round(9).tolist()
    [[1.0, 1.0, 1.0], [1.0, 1.0, 1.0]]
    """
    _check_options(method, rows=rows, columns=columns, allowed=allowed, entries=entries, thin=thin, burn_in=burn_in)
    mask, labels = read_layout(n, rows, columns, allowed)
    shape = (read_count(draws, "draws"), len(labels.rows), len(labels.columns))
    check_size(*shape)
    row_sums, column_sums = read_margins(rows, columns, labels)
    generator = read_seed(rng)
    if method == "chain":
        from whyfore.birkhoff.chain import run_chain

        thin = None if thin is None else read_count(thin, "thin")
        burn_in = None if burn_in is None else read_count(burn_in, "burn_in", 0)
        return run_chain(row_sums, column_sums, mask, labels, shape[0], thin, burn_in, generator)
    if "rows" not in _OPTIONS[method] and shape[1] != shape[2]:
        raise InputError(f"The {method} method makes square matrices only. Use the chain for {shape[1]} by {shape[2]}.")
    if method == "permutations":
        return _mixed_permutations(shape[0], shape[1], generator)
    matrices = _ENTRIES[entries or "uniform"](generator, shape)
    for batch in np.array_split(matrices, min(shape[0], matrices.size // _NUMBERS_AT_ONCE + 1)):
        if method == "orthogonal":
            batch[:] = np.linalg.qr(batch).Q ** 2
        else:
            (_scale_each if method == "sinkhorn" else _project_each)(batch, row_sums, column_sums, labels)
    return matrices


def read_layout(n: Any, rows: Margin, columns: Margin, allowed: Matrix) -> tuple[BoolArray | None, Labels]:
    """The cells that may be positive (None for all), and the labels that `allowed` or the sums bring."""
    if n is not None:
        sizes = (n, n) if isinstance(n, Integral) or np.shape(n) != (2,) else n
        n = (read_count(sizes[0], "The size"), read_count(sizes[1], "The size"))
    if allowed is not None:
        values, labels = read_matrix(allowed, "weights")
        if n not in (None, values.shape):
            raise InputError(f"The size is {n[0]} by {n[1]}, but the allowed cells are shaped {values.shape}.")
        mask = dense(values) > 0
        return None if mask.all() else mask, labels
    lengths = [len(line) if hasattr(line, "keys") or np.ndim(line) else 0 for line in (rows, columns)]
    height, width = n or (lengths[0] or lengths[1], lengths[1] or lengths[0])
    if not height:
        raise InputError("Give a size, the row and column sums, or the allowed cells.")
    names = (
        list(line.keys()) if hasattr(line, "keys") and len(line) == size else range(size)
        for line, size in ((rows, height), (columns, width))
    )
    return None, Labels(*names)


def _check_options(method: str, **options: Any) -> None:
    if method not in METHODS:
        raise unknown_name("method", method, METHODS)
    for name, value in options.items():
        if value is not None and name not in _OPTIONS[method]:
            able = " or ".join(repr(other) for other in METHODS if name in _OPTIONS[other])
            raise InputError(f"The {method} method takes no `{name}`. Leave it out, or use the method {able}.")
    if options["entries"] not in (None, *_ENTRIES):
        raise unknown_name("kind of entries", options["entries"], _ENTRIES)
    if method == "sinkhorn" and options["entries"] == "normal":
        raise InputError("Normal entries can be negative, and so cannot be scaled. Use 'uniform' or 'exponential'.")


def _scale_each(batch: FloatArray, rows: FloatArray, columns: FloatArray, labels: Labels) -> None:
    """Plain Sinkhorn steps finish nearly all of a batch together; `scale` takes the stragglers."""
    factors = np.tile(columns, (len(batch), 1))
    for _ in range(40):
        row_factors = rows / np.matvec(batch, factors)
        reached = np.vecmat(row_factors, batch)
        late = (np.abs(factors * reached - columns) > _TOLERANCE * columns).any(axis=1)
        factors = columns / reached
        if not late.any():
            break
    batch *= row_factors[:, :, None] * factors[:, None, :]
    for place in np.flatnonzero(late):
        batch[place] = scale_checked(batch[place], rows, columns, labels, log=False, tolerance=_TOLERANCE).matrix


def _project_each(batch: FloatArray, rows: FloatArray, columns: FloatArray, labels: Labels) -> None:
    from whyfore.birkhoff.projection import project_checked

    for matrix in batch:
        matrix[:] = project_checked(matrix, rows, columns, labels, _TOLERANCE).matrix


def _mixed_permutations(draws: int, size: int, rng: np.random.Generator) -> FloatArray:
    out = np.empty((draws, size, size))
    if size <= _ALL_PERMUTATIONS_UP_TO:
        corners = np.eye(size)[list(itertools.permutations(range(size)))].reshape(-1, size * size)
        for batch in np.array_split(out, draws * math.factorial(size) // _NUMBERS_AT_ONCE + 1):
            batch[:] = (rng.dirichlet(np.ones(len(corners)), len(batch)) @ corners).reshape(batch.shape)
        return out
    terms, places = (size - 1) ** 2 + 1, np.arange(size)
    for matrix in out:
        matrix[:] = 0
        for weights in np.array_split(rng.dirichlet(np.ones(terms)), terms * size // (16 * _NUMBERS_AT_ONCE) + 1):
            cells = rng.permuted(np.tile(places, (len(weights), 1)), axis=1) + size * places
            matrix += np.bincount(cells.ravel(), weights.repeat(size), size * size).reshape(size, size)
    return out
