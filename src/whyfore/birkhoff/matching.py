"""Uncertain one-to-one matching: the probability that each row goes with each column."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csgraph

from whyfore.birkhoff.assignment import best_matching
from whyfore.birkhoff.inputs import (
    Entries,
    Labels,
    Margin,
    Matrix,
    check_size,
    dense,
    read_count,
    read_line,
    read_matrix,
    read_seed,
    read_tolerance,
)
from whyfore.birkhoff.pattern import Cells, partner_shortfall
from whyfore.birkhoff.scaling import scale_checked
from whyfore.birkhoff.subsets import is_small, solve_exactly
from whyfore.birkhoff.warning import warn_unconverged
from whyfore.common.arrays import FloatArray, IntArray, Seed
from whyfore.common.errors import LimitError

if TYPE_CHECKING:
    import pandas as pd

MOST_IN_A_COMPONENT = 2_000
_NEGLIGIBLE = 1e-20  # a scaled weight this small does not join two components


@dataclass(frozen=True)
class _Component:
    """Rows and columns that compete with each other and with no others, and their scaled weights."""

    rows: IntArray
    columns: IntArray
    weights: FloatArray
    row_alone: FloatArray
    column_alone: FloatArray


@dataclass(frozen=True)
class Matching:
    """`probabilities[i, j]` is the chance that row i goes with column j.

    `exact` says that no component needed the sampler. Otherwise `error` is the largest standard error of a probability,
    from the spread of independent chains. `draws`, shaped (draws, rows), holds each row's column, or -1 for none.
    """

    probabilities: FloatArray
    exact: bool
    error: float
    converged: bool
    draws: IntArray = field(repr=False)
    labels: Labels = field(repr=False)
    _components: tuple[_Component, ...] = field(repr=False)

    @property
    def unmatched_rows(self) -> FloatArray:
        """The chance that each row has no partner."""
        return np.asarray(1 - self.probabilities.sum(axis=1)).clip(min=0)

    @property
    def unmatched_columns(self) -> FloatArray:
        """The chance that each column has no partner."""
        return np.asarray(1 - self.probabilities.sum(axis=0)).clip(min=0)

    @cached_property
    def best(self) -> IntArray:
        """Each row's column, or -1, in the single likeliest matching."""
        best = np.full(len(self.probabilities), -1)
        for part in self._components:
            with np.errstate(divide="ignore"):
                partner = best_matching(np.log(part.weights), np.log(part.row_alone), np.log(part.column_alone))
            best[part.rows] = np.append(part.columns, -1)[partner]
        return best

    @property
    def table(self) -> pd.DataFrame:
        """The probabilities under the input's labels."""
        return self.labels.table(self.probabilities)


def match(
    weights: Matrix,
    *,
    unmatched_row: Margin = None,
    unmatched_column: Margin = None,
    log: bool = False,
    draws: int = 0,
    tolerance: float = 0.005,
    rng: Seed = 0,
) -> Matching:
    """The probabilities of pairs, when a matching's chance is proportional to the product of its weights.

    A row or column without a partner adds its `unmatched_row` or `unmatched_column` weight to that product. If neither
    is given, everyone on the shorter side has a partner; if one is, the other is 1. With `log`, all are logarithms.
    For a square matrix W with everyone matched, P(i, j) = W[i, j] per(W without row i and column j) / per(W).

    Components with up to 20 on their shorter side are exact. Larger ones are sampled until the standard error is
    under `tolerance`.

    >>> match([[9, 1], [1, 1]]).probabilities.round(3).tolist()
    [[0.9, 0.1], [0.1, 0.9]]
    """
    entries: Entries = "logarithms" if log else "weights"
    values, labels = read_matrix(weights, entries)
    draws, tolerance, generator = read_count(draws, "draws", 0), read_tolerance(tolerance), read_seed(rng)
    (height, width), zero, one = values.shape, -np.inf if log else 0.0, 0.0 if log else 1.0
    check_size(draws, height)
    if unmatched_row is None and unmatched_column is None:
        unmatched_row, unmatched_column = one if height > width else zero, one if width > height else zero
    given = (
        dense(values, zero),
        read_line(one if unmatched_row is None else unmatched_row, labels, "row", "no-partner weight", entries),
        read_line(
            one if unmatched_column is None else unmatched_column, labels, "column", "no-partner weight", entries
        ),
    )
    with np.errstate(divide="ignore"):
        scores, row_alone, column_alone = given if log else map(np.log, given)
    _check_possible(scores, row_alone, column_alone, labels)
    components = tuple(_components(*_scaled(scores, row_alone, column_alone)))
    probabilities, matchings, errors = np.zeros((height, width)), np.full((draws, height), -1), []
    for part in components:
        problem = part.weights, part.row_alone, part.column_alone
        if is_small(*part.weights.shape):
            found, drawn = solve_exactly(*problem, draws, generator)
        else:
            from whyfore.birkhoff.match_chain import solve_by_sampling

            found, drawn, error = solve_by_sampling(*problem, draws, tolerance, generator)
            errors.append(error)
        probabilities[part.rows[:, None], part.columns] = found
        matchings[:, part.rows] = np.append(part.columns, -1)[drawn]
    error = max(errors, default=0.0)
    if error > tolerance:
        warn_unconverged(f"The chains still disagree: a probability has a standard error of {error:.2g}.")
    return Matching(probabilities, not errors, error, error <= tolerance, matchings, labels, components)


def _check_possible(scores: FloatArray, row_alone: FloatArray, column_alone: FloatArray, labels: Labels) -> None:
    """If the rows that need partners can have them, and so can the columns, both can at once (Mendelsohn-Dulmage)."""
    allowed = scores > -np.inf
    for side, pattern, alone in (("row", allowed, row_alone), ("column", allowed.T, column_alone)):
        needing = np.flatnonzero(alone == -np.inf)
        if len(needing) <= pattern.shape[1] and pattern[needing].all():
            continue
        if found := partner_shortfall(Cells.where(pattern[needing]), "row" if side == "row" else "column"):
            found = type(found)(found.side, needing[found.needy], found.reached)
            reach = f"only {labels.lines(found.other_side, found.reached)}" if len(found.reached) else "nothing"
            raise found.error(
                f"No matching gives everyone a partner: {labels.lines(found.side, found.needy)} can go with {reach}. "
                f"Allow more pairs, or give an unmatched {side} a weight.",
                labels,
            )


def _scaled(
    scores: FloatArray, row_alone: FloatArray, column_alone: FloatArray
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Weights of the same distribution whose rows and columns sum to 1, with the pairs that no matching uses at zero.

    "No partner" is one more row and column. Their corner cell takes up the number of pairs, and how it was scaled is
    the factor that each pair has gained against the unmatched.
    """
    height, width = scores.shape
    rows, columns = np.ones(height), np.ones(width)
    partial = max(row_alone.max(), column_alone.max()) > -np.inf
    if partial:
        scores = np.block([[scores, row_alone[:, None]], [column_alone, np.log(min(height, width))]])
        rows, columns = np.append(rows, width), np.append(columns, height)
    scaled = scale_checked(scores, rows, columns, Labels.positions(scores.shape), log=True, tolerance=1e-4).matrix
    if not partial:
        return scaled, np.zeros(height), np.zeros(width)
    gain = max(scaled[-1, -1] / min(height, width), _NEGLIGIBLE)
    return scaled[:-1, :-1], scaled[:-1, -1], scaled[-1, :-1] / gain


def _components(weights: FloatArray, row_alone: FloatArray, column_alone: FloatArray) -> Iterator[_Component]:
    height, linked = len(weights), weights > _NEGLIGIBLE
    if linked.all():
        part = np.zeros(sum(weights.shape), np.int64)
    else:
        cells = Cells.where(linked)
        _, part = csgraph.connected_components(cells.graph(np.zeros(len(cells.row), bool)), directed=False)
    order = np.argsort(part, kind="stable")
    for nodes in np.split(order, np.flatnonzero(np.diff(part[order])) + 1):
        rows, columns = nodes[nodes < height], nodes[nodes >= height] - height
        if max(len(rows), len(columns)) > MOST_IN_A_COMPONENT and not is_small(len(rows), len(columns)):
            raise LimitError(
                f"{len(rows):,} rows and {len(columns):,} columns compete with each other, and the limit is "
                f"{MOST_IN_A_COMPONENT:,}. Set the weights of hopeless pairs to zero, so that they fall into groups."
            )
        if len(rows) and len(columns):
            block = rows[:, None], columns
            yield _Component(rows, columns, weights[block] * linked[block], row_alone[rows], column_alone[columns])
