"""Is USums monotone? Every edit of every network of one size, decided exactly.

USums ignores objects and names, so each shape is ranked once and every edited network is looked up among the shapes.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from whyfore.common import progress
from whyfore.common.arrays import BoolArray, IntArray
from whyfore.truth.axioms import Counterexample, check_size, failed_lift, not_overtaken
from whyfore.truth.conjecture import condition_holds
from whyfore.truth.limit import exact
from whyfore.truth.network import Network
from whyfore.truth.shapes import Shapes


@dataclass(frozen=True, eq=False)
class ConjectureSearch:
    """The edits tried and those that failed. In an add a source takes up a fact; in a move it also drops a rival.

    `failing_conditions` counts the adds on which the sufficient condition on dₙ fails, if that was checked. The
    `counterexamples` come with the fewest claims first.
    """

    networks: int
    adds: int
    failing_adds: int
    moves: int
    failing_moves: int
    failing_conditions: int | None
    counterexamples: tuple[Counterexample, ...]


def search_conjecture(sources: int, facts: int, *, condition: bool = False) -> ConjectureSearch:
    """Try every network of this size. Silent sources and unbacked facts are allowed, which covers all smaller sizes."""
    check_size(sources, facts)
    shapes = Shapes(sources, facts)
    ranks, failing_conditions = np.zeros((len(shapes.matrices), facts), dtype=np.int64), 0
    with progress.task("Ranking every network", len(ranks)) as advance:
        for shape, matrix in enumerate(shapes.matrices):
            claims = matrix.astype(np.int64)
            ranks[shape] = -exact.tiers(exact.sequences(claims, claims.T)[1])
            if condition:
                network = Network.from_matrix(claims)
                failing_conditions += sum(not condition_holds(network, u, v) for u, v in np.argwhere(~matrix))
            advance()
    tried, failed, found = [0, 0], [0, 0], []
    for source, fact, dropped, legal in _edits(shapes.matrices):
        edited = shapes.matrices[legal]
        edited[:, source, dropped], edited[:, source, fact] = False, True
        located, places = shapes.locate(edited)
        stuck = not_overtaken(ranks[legal], ranks[located[:, None], places], fact)
        failing = np.flatnonzero(stuck.any(axis=1))
        tried[dropped != fact] += len(legal)
        failed[dropped != fact] += len(failing)
        for place in failing:
            objects = np.where(np.arange(facts) == dropped, fact, np.arange(facts))
            detail = failed_lift(source, fact, int(stuck[place].argmax()), {dropped} - {fact})
            found.append(
                Counterexample("monotonicity", Network.from_matrix(shapes.matrices[legal[place]], objects), detail)
            )
    found.sort(key=lambda example: example.network.backing.nnz)
    counts = tried[0], failed[0], tried[1], failed[1]
    return ConjectureSearch(len(ranks), *counts, failing_conditions if condition else None, tuple(found))


def _edits(matrices: BoolArray) -> Iterator[tuple[int, int, int, IntArray]]:
    """(source, fact, dropped fact, the matrices that allow it). In an add, the dropped fact is the fact itself."""
    _, sources, facts = matrices.shape
    with progress.task("Trying every edit", facts**2) as advance:
        for fact, dropped in product(range(facts), repeat=2):
            can_be_rivals = ~(matrices[:, :, fact] & matrices[:, :, dropped]).any(axis=1)
            for source in range(sources):
                legal = ~matrices[:, source, fact] if dropped == fact else can_be_rivals & matrices[:, source, dropped]
                yield source, fact, dropped, np.flatnonzero(legal)
            advance()
