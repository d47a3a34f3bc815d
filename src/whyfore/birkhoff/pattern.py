"""What a pattern of zeros allows: whether the margins can be met, and which cells they force to zero.

One feasible flow from rows to columns answers both. If there is none, the rows that the shortfall can reach form a
set that needs more than its columns take (Hall's condition). If there is one, a cell can be positive just when it lies
on a cycle of the residual graph: forward along any allowed cell, backward along a cell that carries flow.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from whyfore.birkhoff.inputs import Labels, Side
from whyfore.common.arrays import BoolArray, FloatArray, IntArray
from whyfore.common.errors import InputError

_UNITS = 2**29  # SciPy's flows are 32-bit integers
_ROUNDING = 1e-12


class ImpossibleError(InputError):
    """No matrix or matching meets the demands. `rows` and `columns` hold the labels of those at fault."""

    def __init__(self, message: str, rows: tuple[Any, ...] = (), columns: tuple[Any, ...] = ()) -> None:
        super().__init__(message)
        self.rows, self.columns = rows, columns


@dataclass(frozen=True)
class Cells:
    """The places of a matrix's allowed cells, row by row."""

    row: IntArray
    column: IntArray
    shape: tuple[int, int]

    @classmethod
    def where(cls, allowed: BoolArray) -> Cells:
        row, column = np.nonzero(allowed)
        return cls(row, column, (allowed.shape[0], allowed.shape[1]))

    def only(self, chosen: BoolArray) -> Cells:
        return Cells(self.row[chosen], self.column[chosen], self.shape)

    def transposed(self) -> Cells:
        order = np.argsort(self.column, kind="stable")
        return Cells(self.column[order], self.row[order], (self.shape[1], self.shape[0]))

    def matrix(self, values: Any) -> Any:
        starts = np.searchsorted(self.row, np.arange(self.shape[0] + 1))
        return sparse.csr_array((values, self.column, starts), shape=self.shape)

    def graph(self, backward: BoolArray) -> Any:
        """Rows, then columns, as nodes. Every cell leads from its row to its column, and some lead back."""
        height, size = self.shape[0], sum(self.shape)
        back = self.only(backward).transposed()
        tails, heads = np.append(self.row, back.row + height), np.append(self.column + height, back.column)
        return Cells(tails, heads, (size, size)).matrix(np.ones(len(tails)))


@dataclass(frozen=True)
class Shortfall:
    """Lines of one side that need more than all the lines that they reach can give."""

    side: Side
    needy: IntArray
    reached: IntArray

    @property
    def other_side(self) -> Side:
        return "column" if self.side == "row" else "row"

    def error(self, message: str, labels: Labels) -> ImpossibleError:
        rows, columns = (self.needy, self.reached) if self.side == "row" else (self.reached, self.needy)
        return ImpossibleError(message, tuple(labels.rows[i] for i in rows), tuple(labels.columns[j] for j in columns))


def usable_cells(cells: Cells, rows: FloatArray, columns: FloatArray, labels: Labels) -> BoolArray:
    """Which of the allowed cells are positive in some matrix with these margins. Raises if there is no such matrix."""
    usable = (rows[cells.row] > 0) & (columns[cells.column] > 0)
    open_cells = cells.only(usable)
    if len(open_cells.row) == np.count_nonzero(rows) * np.count_nonzero(columns):
        return usable
    carrying, found = _flow(open_cells, rows, columns, "row")
    if found:
        _, mirrored = _flow(open_cells.transposed(), columns, rows, "column")
        shortest = min(found, mirrored or found, key=lambda one: len(one.needy))
        raise _impossible(shortest, rows, columns, labels)
    # Rounding hides the flow through a tiny margin, so its cells are given the benefit of the doubt.
    carrying |= np.minimum(rows[open_cells.row], columns[open_cells.column]) < 1e3 * _ROUNDING * rows.sum()
    _, part = csgraph.connected_components(open_cells.graph(carrying), connection="strong")
    usable[usable] = part[open_cells.row] == part[open_cells.column + len(rows)]
    return usable


def partner_shortfall(cells: Cells, side: Side) -> Shortfall | None:
    """Rows of `cells` that cannot all have a column of their own, if there are any."""
    return _flow(cells, np.ones(cells.shape[0]), np.ones(cells.shape[1]), side)[1]


def _flow(cells: Cells, supply: FloatArray, demand: FloatArray, side: Side) -> tuple[BoolArray, Shortfall | None]:
    """The cells that carry a largest flow, and the reason if it does not carry the whole supply."""
    if not len(cells.row):
        return np.zeros(0, bool), Shortfall(side, np.flatnonzero(supply)[:1], cells.row) if supply.any() else None
    if np.ptp(np.append(supply, demand)) == 0:
        partner = csgraph.maximum_bipartite_matching(cells.matrix(np.ones(len(cells.row), bool)), perm_type="column")
        carrying = partner[cells.row] == cells.column
        stuck = partner < 0
        return carrying, _shortfall(cells, carrying, int(stuck.argmax()), supply, demand, side) if stuck.any() else None
    flow, noise = np.zeros(len(cells.row)), _ROUNDING * supply.sum()
    unsent, unmet = supply, demand
    for _ in range(4):  # each round sends, in finer units, what rounding to integers left over
        unit = max(unsent.sum(), unmet.sum()) / _UNITS
        flow += unit * _integer_flow(cells, unsent / unit, unmet / unit, flow / unit)
        unsent = (supply - np.bincount(cells.row, flow, len(supply))).clip(min=0)
        unmet = (demand - np.bincount(cells.column, flow, len(demand))).clip(min=0)
        if unsent.sum() <= noise:
            break
        if found := _shortfall(cells, flow >= unit, int(unsent.argmax()), supply, demand, side):
            return flow > noise, found
    bare = np.flatnonzero((np.bincount(cells.row, minlength=len(supply)) == 0) & (supply > 0))
    if len(bare):
        return flow > noise, Shortfall(side, bare[:1], bare[:0])
    bare = np.flatnonzero((np.bincount(cells.column, minlength=len(demand)) == 0) & (demand > 0))
    return flow > noise, Shortfall("column" if side == "row" else "row", bare[:1], bare[:0]) if len(bare) else None


def _integer_flow(cells: Cells, supply: FloatArray, demand: FloatArray, undoable: FloatArray) -> FloatArray:
    height, width = cells.shape
    source, sink, column = height + width, height + width + 1, cells.column + height
    tails = np.concatenate([np.full(height, source), cells.row, column, height + np.arange(width)])
    heads = np.concatenate([np.arange(height), column, cells.row, np.full(width, sink)])
    room = np.concatenate([supply, np.full(len(column), 2 * _UNITS), undoable.clip(0, _UNITS), demand])
    network = sparse.csr_array((room.astype(np.int32), (tails, heads)), shape=(sink + 1, sink + 1))
    return np.asarray(csgraph.maximum_flow(network, source, sink).flow[cells.row, column], dtype=np.float64)


def _shortfall(
    cells: Cells, carrying: BoolArray, start: int, supply: FloatArray, demand: FloatArray, side: Side
) -> Shortfall | None:
    nodes = np.sort(csgraph.breadth_first_order(cells.graph(carrying), start, return_predecessors=False))
    needy, reached = nodes[nodes < len(supply)], nodes[nodes >= len(supply)] - len(supply)
    short = supply[needy].sum() > demand[reached].sum() * (1 + 100 * _ROUNDING)
    return Shortfall(side, needy, reached) if short else None


def _impossible(found: Shortfall, rows: FloatArray, columns: FloatArray, labels: Labels) -> ImpossibleError:
    needs, gives = (rows, columns) if found.side == "row" else (columns, rows)
    demand = f"{labels.lines(found.side, found.needy)} must add up to {needs[found.needy].sum():.12g}"
    if len(found.reached):
        reach = f"only {labels.lines(found.other_side, found.reached)}, which must add up to "
        reach += f"{gives[found.reached].sum():.12g}"
    else:
        reach = "no cell"
    return found.error(
        f"No matrix with these zeros has these sums: {demand}, but can use {reach}. "
        "Allow more cells there, or change the sums.",
        labels,
    )
