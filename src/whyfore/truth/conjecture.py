"""The USums iterates, and what one added claim does to them, in exact integers.

Source u starts to back fact v, which turns M into M′ and the iterates w into w′. Their difference is
dₙ = w′ₙ₊₁ − wₙ₊₁. The conjecture is that this lifts v strictly above every other fact that was at or below it.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from whyfore.common.arrays import IntArray
from whyfore.common.errors import InputError, LimitError
from whyfore.truth.limit import exact
from whyfore.truth.network import Network

type MatrixLike = Network | ArrayLike | str
_MOST_BYTES, _MOST_FACTS = 2**30, 1000


@dataclass(frozen=True, eq=False)
class Iterates:
    """Python integers: row n − 1 of `facts` is wₙ, and that of `sources` is Mwₙ."""

    facts: np.ndarray
    sources: np.ndarray


def iterates(network: MatrixLike, rounds: int) -> Iterates:
    """w₁ = Mᵀe and wₙ₊₁ = MᵀM wₙ, up to n = `rounds`."""
    network = _network(network)
    if rounds < 1:
        raise InputError(f"The number of rounds must be at least 1, not {rounds}.")
    fact, source = network.backing.nonzero()
    growth = np.log2(np.bincount(fact, minlength=1).max() * np.bincount(source, minlength=1).max() + 1)
    if sum(network.backing.shape) * rounds * (40 + rounds * growth / 16) > _MOST_BYTES:
        raise LimitError(f"{rounds:,} rounds of this network would fill over 1 GB with integers. Ask for fewer.")
    facts, sources = (np.zeros((rounds, count), dtype=object) for count in network.backing.shape)
    for n in range(rounds):
        np.add.at(facts[n], fact, sources[n - 1][source] if n else 1)
        np.add.at(sources[n], source, facts[n][fact])
    return Iterates(facts, sources)


def difference(network: MatrixLike, u: int, v: int, n: int) -> np.ndarray:
    """dₙ for n ≥ 0, from its definition."""
    before, after = (iterates(matrix, n + 1).facts[n] for matrix in _edit(network, u, v, n))
    return np.asarray(after - before)


def proposition_1(network: MatrixLike, u: int, v: int, n: int) -> np.ndarray:
    """dₙ by the closed form (B + U)ⁿ eᵥ + Σᵢ₌₁ⁿ (B + U)ⁿ⁻ⁱ U wᵢ.

    B = MᵀM and Uⱼₖ = Mᵤⱼ δₖᵥ + Mᵤₖ δⱼᵥ + δⱼᵥ δₖᵥ, so that M′ᵀM′ = B + U. The sum is taken by Horner's rule.
    """
    matrix, _ = _edit(network, u, v, n)
    unit = np.eye(matrix.shape[1], dtype=np.int64)[v]
    update = np.outer(matrix[u], unit) + np.outer(unit, matrix[u]) + np.outer(unit, unit)
    grown, total = matrix.T @ matrix + update, unit.astype(object)
    for belief in iterates(matrix, n + 1).facts[:n]:
        total = grown @ total + update @ belief
    return np.asarray(total)


def condition_holds(network: MatrixLike, u: int, v: int) -> bool:
    """Whether, from some n on, [dₙ]ⱼ < [dₙ]ᵥ for every other fact j at or below v. This implies the conjecture."""
    matrices = _edit(network, u, v)
    if min(matrices[0].shape) > exact.MOST_CLASSES:
        raise LimitError(f"The exact condition takes at most {exact.MOST_CLASSES} sources or that many facts.")
    before, after = (exact.sequences(matrix, matrix.T)[1] for matrix in matrices)
    leads = {j: before[v] - before[j] for j in range(len(before)) if j != v}
    return all((after[v] - after[j] - lead).sign() > 0 for j, lead in leads.items() if lead.sign() >= 0)


def _network(network: MatrixLike) -> Network:
    return network if isinstance(network, Network) else Network.from_matrix(network)


def _edit(network: MatrixLike, u: int, v: int, n: int = 0) -> tuple[IntArray, IntArray]:
    """M and M′."""
    network = _network(network)
    if network.fact_count > _MOST_FACTS:
        raise LimitError(f"These tools take at most {_MOST_FACTS:,} facts, and the network has {network.fact_count:,}.")
    if not (0 <= u < network.source_count and 0 <= v < network.fact_count and n >= 0):
        raise InputError(
            f"Choose a source u from 0 to {network.source_count - 1}, a fact v from 0 to {network.fact_count - 1} "
            "and a round n from 0 up."
        )
    before = network.matrix.astype(np.int64)
    if before[u, network.objects == network.objects[v]].any():
        raise InputError(f"Source {u} already backs fact {v} or a rival of it. Choose a claim that can be added.")
    after = before.copy()
    after[u, v] = 1
    return before, after
