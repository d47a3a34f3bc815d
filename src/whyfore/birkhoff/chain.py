"""Running the uniform chain: where it starts, how long it warms up, and how far apart its draws are."""

from dataclasses import dataclass

import numpy as np

from whyfore.birkhoff.inputs import Labels
from whyfore.birkhoff.mixing import CHAINS
from whyfore.birkhoff.moves import sweep_blocks, sweep_cycles
from whyfore.birkhoff.pattern import Cells
from whyfore.birkhoff.scaling import scale_checked
from whyfore.birkhoff.warning import warn_unconverged
from whyfore.common.arrays import BoolArray, FloatArray, IntArray
from whyfore.common.diagnostics import effective_draws
from whyfore.common.executors import run_jobs

_SPACING = 60  # with equal sums, about four autocorrelation times
_BLOCK_SWEEPS_A_CYCLE_SWEEP = 32
_PILOT_DRAWS = 256
_PILOT_CELLS = 64
_PILOT_BUDGET = 1e9  # cell updates
_WORTH_THREADS = 2e6


@dataclass(frozen=True)
class _Walker:
    """Moves a matrix. `graph` is None if every cell is free, and `cells` is about the work of a sweep."""

    graph: tuple[BoolArray, IntArray, IntArray] | None
    cells: int
    mostly_free: bool = True

    def fill(self, matrix: FloatArray, spacing: int, out: FloatArray, rng: np.random.Generator) -> None:
        if self.graph is None:
            sweep_blocks(matrix, spacing, out, int(rng.integers(2**63)), False)
        elif not self.mostly_free:
            sweep_cycles(matrix, spacing, out, int(rng.integers(2**63)), *self.graph)
        else:  # blocks are far quicker, and a few cycles reach what they cannot
            for draw, (first, second) in zip(out[:, None], rng.integers(2**63, size=(len(out), 2)), strict=True):
                sweep_blocks(matrix, spacing, draw, first, True)
                sweep_cycles(matrix, max(1, spacing // _BLOCK_SWEEPS_A_CYCLE_SWEEP), draw, second, *self.graph)

    def advance(self, matrix: FloatArray, sweeps: int, rng: np.random.Generator) -> None:
        self.fill(matrix, sweeps, matrix[None], rng)


def run_chain(
    rows: FloatArray,
    columns: FloatArray,
    allowed: BoolArray | None,
    labels: Labels,
    draws: int,
    thin: int | None,
    burn_in: int | None,
    rng: np.random.Generator,
) -> FloatArray:
    """Uniform draws, shaped (draws, rows, columns): those of each of four chains in turn."""
    if allowed is None and rows.all() and columns.all():
        start, walker = np.outer(rows / rows.sum(), columns), _Walker(None, len(rows) * len(columns))
        free = np.ones(start.shape, bool)
    else:
        pattern = np.ones((len(rows), len(columns))) if allowed is None else allowed.astype(np.float64)
        start = scale_checked(pattern, rows, columns, labels, log=False, tolerance=1e-13).matrix
        free = _without_dead_ends(start > 0)
        walker = _cycle_walker(free)
    if not free.any():
        return np.tile(start, (draws, 1, 1))
    even = walker.graph is None and len(rows) == len(columns) and np.ptp(rows) == np.ptp(columns) == 0
    spacing = _SPACING if even or (thin and burn_in is not None) else _pilot(walker, start, free, rng)
    warm_up = max(200, 5 * min(start.shape), 3 * spacing) if burn_in is None else burn_in
    out = np.empty((draws, *start.shape))

    def run(job: tuple[FloatArray, np.random.Generator]) -> None:
        part, chain_rng = job
        matrix = start.copy()
        walker.advance(matrix, warm_up, chain_rng)
        walker.fill(matrix, thin or spacing, part, chain_rng)

    jobs = [job for job in zip(np.array_split(out, CHAINS), rng.spawn(CHAINS), strict=True) if len(job[0])]
    if walker.cells * (draws * (thin or spacing) + warm_up) > _WORTH_THREADS:
        run_jobs(run, jobs, "Sampling")
    else:
        for job in jobs:
            run(job)
    return out


def _without_dead_ends(free: BoolArray) -> BoolArray:
    """A cell that is the only free one in its row or column is fixed by that sum."""
    cells = Cells.where(free)
    while True:
        kept = (np.bincount(cells.row)[cells.row] > 1) & (np.bincount(cells.column)[cells.column] > 1)
        if kept.all():
            return np.asarray(cells.matrix(kept).toarray())
        cells = cells.only(kept)


def _cycle_walker(free: BoolArray) -> _Walker:
    cells = Cells.where(free)
    graph = cells.graph(np.ones(len(cells.row), bool))
    mostly_free = bool(free.mean() > 0.6)
    links = graph.indptr.astype(np.int64), graph.indices.astype(np.int64)
    return _Walker((free, *links), free.size if mostly_free else 8 * len(cells.row), mostly_free)


def _pilot(walker: _Walker, matrix: FloatArray, free: BoolArray, rng: np.random.Generator) -> int:
    """The sweeps between nearly independent draws, measured on a trial run that also moves `matrix` off the centre.

    Large cells are the slowest, as they move in steps the size of their small neighbours, so they are all watched.
    """
    places = np.flatnonzero(free)
    largest = places[np.argsort(matrix.flat[places], kind="stable")[-_PILOT_CELLS:]]
    watched = np.union1d(largest, rng.choice(places, _PILOT_CELLS))
    spacing, trace = (
        _BLOCK_SWEEPS_A_CYCLE_SWEEP if walker.graph and walker.mostly_free else 4,
        np.empty((1, _PILOT_DRAWS, len(watched))),
    )
    while True:
        for draw in range(_PILOT_DRAWS):
            walker.advance(matrix, spacing, rng)
            trace[0, draw] = matrix.flat[watched]
        moving = np.ptp(trace[0], axis=0) > 1e-11 * trace[0].max(axis=0)
        lag = _PILOT_DRAWS / effective_draws(trace[..., moving]).min() if moving.any() else 1.0
        if lag < 8:
            return int(2 * lag * spacing)
        if 4 * spacing * _PILOT_DRAWS * walker.cells > _PILOT_BUDGET:
            warn_unconverged(
                f"The chain mixes slowly here: draws {2 * lag * spacing:,.0f} sweeps apart may still be alike. "
                "Check their effective number, and set a larger `thin` if it is too small."
            )
            return int(2 * lag * spacing)
        spacing *= 4
