"""Searching networks of one size for a counterexample to any axiom, under any operator."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from whyfore.common import progress
from whyfore.common.arrays import BoolArray, Seed
from whyfore.common.errors import InputError, LimitError
from whyfore.truth.axioms import Counterexample, axiom_name, check_size, examine, random_network
from whyfore.truth.exhaustive import search_conjecture
from whyfore.truth.methods import method_name
from whyfore.truth.network import Network
from whyfore.truth.shapes import Shapes
from whyfore.truth.trial import Operator, Trial, as_operator

_MOST_CELLS, _MOST_FACTS = 20, 6


@dataclass(frozen=True, eq=False)
class Search:
    """The networks and cases tried, and the counterexample found, if any."""

    networks: int
    cases: int
    counterexample: Counterexample | None


def is_the_conjecture(method: str | Operator, axiom: str) -> bool:
    """Whether this pair has the quicker search, `search_conjecture`."""
    return isinstance(method, str) and (method_name(method), axiom_name(axiom)) == ("usums", "monotonicity")


def search(
    sources: int,
    facts: int,
    method: str | Operator = "usums",
    axiom: str = "monotonicity",
    *,
    trials: int | None = None,
    rng: Seed = 0,
) -> Search:
    """Look for a counterexample in `trials` random networks of this size or, without `trials`, in all of them.

    The full search takes one network of each shape, with every way of making its facts rivals, and returns a
    counterexample with the fewest claims.
    """
    operator, axiom = as_operator(method), axiom_name(axiom)
    check_size(sources, facts)
    if trials is None and is_the_conjecture(method, axiom):
        whole = search_conjecture(sources, facts)
        return Search(whole.networks, whole.adds + whole.moves, next(iter(whole.counterexamples), None))
    if trials is None:
        networks = _all_networks(sources, facts)
    elif trials < 1:
        raise InputError(f"The number of trials must be at least 1, not {trials}.")
    else:
        generator = np.random.default_rng(rng)
        networks = (random_network(sources, facts, generator) for _ in range(trials))
    count = cases = 0
    with progress.task("Searching", trials) as advance:
        for count, network in enumerate(networks, 1):
            tried, found = examine(Trial.of(operator, network), axiom)
            cases += tried
            if found:
                return Search(count, cases, found)
            advance()
    return Search(count, cases, None)


def _all_networks(sources: int, facts: int) -> Iterator[Network]:
    if sources * facts > _MOST_CELLS or facts > _MOST_FACTS:
        raise LimitError(
            f"A full search with this method and axiom takes at most {_MOST_FACTS} facts, and sources × facts at most "
            f"{_MOST_CELLS}. Beyond that, give it a number of random trials."
        )
    for matrix in sorted(Shapes(sources, facts).matrices, key=np.count_nonzero):
        yield from (Network.from_matrix(matrix, objects) for objects in _partitions(matrix.T @ matrix, []))


def _partitions(share_a_backer: BoolArray, objects: list[int]) -> Iterator[list[int]]:
    """Every way to give the remaining facts objects, so that no source backs two rivals."""
    if len(objects) == len(share_a_backer):
        yield objects
        return
    barred = {subject for subject, shared in zip(objects, share_a_backer[len(objects)], strict=False) if shared}
    for subject in reversed(range(max(objects, default=-1) + 2)):
        if subject not in barred:
            yield from _partitions(share_a_backer, [*objects, subject])
