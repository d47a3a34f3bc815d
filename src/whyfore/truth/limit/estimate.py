"""Approximate leading eigenvectors of C = MMᵀ in double precision. Nothing here is trusted: `bounds` checks it all.

Parts that factorise cheaply, such as small ones and chains, are solved together by Noda's inverse iteration. Each
other part goes to Lanczos and conjugate gradients, which are quick exactly where a factorisation is not.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import ArpackNoConvergence, LinearOperator, cg, eigsh, splu

from whyfore.common.arrays import BoolArray, FloatArray, IntArray
from whyfore.truth.limit.quotient import FACTS, SOURCES, Quotient

# Added at every step, so that entries far from the centre level off here and do not underflow.
FLOOR = 1e-200
_SMALL_CLASSES, _THIN_CLASSES, _THIN_CYCLES = 400, 20_000, 200
_MOST_FACTORING = 2e10  # multiplications
_MOST_STEPS, _MOST_INVERSE_STEPS, _MOST_RESTARTS, _MOST_GRADIENTS = 300, 80, 12, 1000

Solver = Callable[[FloatArray], FloatArray]


@dataclass(frozen=True, eq=False)
class Estimate:
    """A positive vector for some `parts` of a quotient, whose own quotient is `block`.

    Each part's largest entry is `pinned`. `solve(b)` approximates (λI − C₋)⁻¹b, where λ is the part's eigenvalue
    and C₋ is C without the pinned rows and columns.
    """

    parts: IntArray
    block: Quotient
    vector: FloatArray
    pinned: BoolArray
    solve: Solver


def estimates(quotient: Quotient, parts: IntArray) -> Iterator[Estimate]:
    """Estimates that cover `parts` between them."""
    classes = quotient.counts.sum(axis=0)[parts]
    thin = (quotient.link_counts[parts] - classes < _THIN_CYCLES) & (classes <= _THIN_CLASSES)
    together = thin | (classes <= _SMALL_CLASSES) | (quotient.counts[SOURCES, parts] <= 2)
    if together.any():
        yield _by_factoring(parts[together], quotient.take(parts[together]))
    for part in parts[~together, None]:
        block = quotient.take(part)
        vector = _lanczos(block)
        if vector is None and _factoring_cost(block) <= _MOST_FACTORING:
            yield _by_factoring(part, block)
        else:
            vector = _power_steps(block, np.ones(len(block.sizes)) if vector is None else vector, _MOST_STEPS)
            pinned = _pinned(block, vector)
            yield Estimate(part, block, vector, pinned, _gradient_solver(block, vector, pinned))


def _rescaled(block: Quotient, vector: FloatArray) -> FloatArray:
    return np.asarray(vector / block.by_part(np.maximum, vector)[block.parts[SOURCES]])


def _power_steps(block: Quotient, vector: FloatArray, steps: int) -> FloatArray:
    """Steps that give tiny entries a small relative error."""
    for _ in range(steps):
        before, vector = vector, _rescaled(block, block.step(vector)) + FLOOR
        if np.allclose(before, vector, rtol=1e-9, atol=0):
            break
    return vector


def _pinned(block: Quotient, vector: FloatArray) -> BoolArray:
    mass = block.sizes * vector**2
    heaviest = mass == block.by_part(np.maximum, mass)[block.parts[SOURCES]]
    pinned = np.zeros(len(vector), dtype=bool)
    pinned[block.by_part(np.maximum, heaviest * np.arange(len(vector)))] = True
    return pinned


def _by_factoring(parts: IntArray, block: Quotient) -> Estimate:
    vector = _power_steps(block, np.ones(len(block.sizes)), 50)
    nothing, shift = np.zeros(len(vector), dtype=bool), np.full(block.part_count, np.inf)
    for _ in range(_MOST_INVERSE_STEPS):
        radius = block.by_part(np.maximum, block.step(vector) / vector)
        if (radius < shift * (1 - 1e-11)).any():
            shift = np.minimum(shift, radius * (1 + 1e-12))
            solve = _factored_solver(block, shift, nothing)
        before, vector = vector, _rescaled(block, np.abs(solve(vector + FLOOR * 1e12)) + FLOOR)
        if np.allclose(before, vector, rtol=1e-7, atol=FLOOR * 1e14):
            break
    pinned = _pinned(block, vector)
    return Estimate(parts, block, vector, pinned, _factored_solver(block, _rayleigh(block, vector), pinned))


def _rayleigh(block: Quotient, vector: FloatArray) -> FloatArray:
    weighted = block.sizes * vector
    return np.asarray(block.by_part(np.add, weighted * block.step(vector)) / block.by_part(np.add, weighted * vector))


def _factored_solver(block: Quotient, radius: FloatArray, pinned: BoolArray) -> Solver:
    """Solve on sources and facts together, since C can be dense where M is sparse."""
    free = sparse.diags_array((~pinned).astype(float))
    fact_count = block.links[FACTS].shape[0]
    diagonal = sparse.diags_array(radius[block.parts[SOURCES]] * (1 + 2e-14))
    system = [[diagonal, -free @ block.links[SOURCES]], [-block.links[FACTS] @ free, sparse.eye_array(fact_count)]]
    # An M-matrix needs no pivoting, and without it small entries keep their relative accuracy.
    factors = splu(
        sparse.block_array(system, format="csc"),
        permc_spec="MMD_AT_PLUS_A",
        diag_pivot_thresh=0,
        relax=1,
        panel_size=1,
        options={"SymmetricMode": True, "Equil": False},
    )
    return lambda right: np.asarray(factors.solve(np.append(right * ~pinned, np.zeros(fact_count)))[: len(right)])


def _factoring_cost(block: Quotient) -> float:
    """The work of factorising within the envelope, which a minimum-degree order seldom exceeds."""
    graph = sparse.block_array([[None, block.links[SOURCES]], [block.links[FACTS], None]], format="csr")
    if graph.nnz // 2 - graph.shape[0] < 10 * _THIN_CYCLES:
        return float(graph.nnz)
    place = np.argsort(reverse_cuthill_mckee(graph, symmetric_mode=True))
    reach = place - np.minimum.reduceat(place[graph.indices], graph.indptr[:-1])
    return float((np.maximum(reach, 0.0) ** 2).sum())


def _lanczos(block: Quotient) -> FloatArray | None:
    root = np.sqrt(block.sizes)
    symmetric = LinearOperator((len(root),) * 2, lambda vector: root * block.step(vector / root), dtype=float)
    try:
        _, vectors = eigsh(symmetric, 1, which="LA", v0=root, ncv=min(len(root), 16), tol=1e-12, maxiter=_MOST_RESTARTS)
    except ArpackNoConvergence:
        return None
    return _rescaled(block, np.abs(vectors[:, 0]) / root)


def _gradient_solver(block: Quotient, vector: FloatArray, pinned: BoolArray) -> Solver:
    root, free, radius = np.sqrt(block.sizes), ~pinned, _rayleigh(block, vector)[0]

    def shifted(scaled: FloatArray) -> FloatArray:
        return np.asarray(radius * scaled - free * root * block.step(free * scaled / root))

    def solve(right: FloatArray) -> FloatArray:
        right = right * free
        scale = np.abs(right).max() or 1.0
        operator = LinearOperator((len(root),) * 2, shifted, dtype=float)
        solution = cg(operator, root * right / scale, rtol=1e-8, maxiter=_MOST_GRADIENTS)[0] * scale / root
        # Gradients get the large entries right; plain steps then mend the tiny ones.
        allowed = 1e-5 * (np.abs(right) + scale * vector) / radius
        for _ in range(_MOST_STEPS):
            before, solution = solution, (free * block.step(solution) + right) / radius
            if (np.abs(solution - before) <= allowed).all():
                break
        return np.asarray(solution)

    return solve
