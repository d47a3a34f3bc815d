"""One small network under one operator, with the edits that axioms speak of."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from whyfore.common.arrays import BoolArray, IntArray
from whyfore.common.errors import InputError
from whyfore.truth.methods import method_name, score
from whyfore.truth.network import Network

# Scores for the sources and for the facts: the higher, the better.
type Operator = Callable[[Network], tuple[ArrayLike, ArrayLike]]


def as_operator(method: str | Operator) -> Operator:
    """A named method as an operator."""
    if callable(method):
        return method
    name = method_name(method)

    def operator(network: Network) -> tuple[IntArray, IntArray]:
        scores = score(network, name)
        return -scores.sources.tier, -scores.facts.tier

    return operator


@dataclass(frozen=True, eq=False)
class Trial:
    """`sources` and `facts` are the operator's ranks on `matrix`: the higher, the better."""

    operator: Operator
    matrix: BoolArray
    objects: IntArray
    labels: IntArray
    _edits: dict[bytes, Trial] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, operator: Operator, network: Network) -> Trial:
        return cls(operator, network.matrix, network.objects, network.labels)

    @cached_property
    def network(self) -> Network:
        objects = np.unique(self.objects, return_inverse=True)[1]
        return Network(sparse.csr_array(self.matrix.T, dtype=float), objects, self.labels)

    @property
    def sources(self) -> IntArray:
        return self._ranks[0]

    @property
    def facts(self) -> IntArray:
        return self._ranks[1]

    def rivals(self, fact: int) -> BoolArray:
        """The other facts of a fact's object."""
        return np.asarray((self.objects == self.objects[fact]) & (np.arange(len(self.objects)) != fact))

    def backing(self, source: int, fact: int) -> Trial:
        """After a source takes up a fact, and drops any rival of it."""
        matrix = self.matrix.copy()
        matrix[source, self.rivals(fact)], matrix[source, fact] = False, True
        return self._with(matrix)

    def with_newcomer(self) -> Trial:
        """With one more source, which has no claims."""
        return self._with(np.vstack([self.matrix, np.zeros_like(self.matrix[0])]))

    def claims_on(self, facts: BoolArray) -> Trial:
        """With only the claims on some facts."""
        return self._with(self.matrix & facts)

    def take(self, sources: IntArray, facts: IntArray) -> Trial:
        """Some of the sources and facts, in a new order."""
        return Trial(self.operator, self.matrix[np.ix_(sources, facts)], self.objects[facts], self.labels[facts])

    def _with(self, matrix: BoolArray) -> Trial:
        return self._edits.setdefault(matrix.tobytes(), replace(self, matrix=matrix))

    @cached_property
    def _ranks(self) -> list[IntArray]:
        returned = self.operator(self.network)
        try:
            scores = [np.asarray(side) for side in returned]
            if [side.shape for side in scores] == [(count,) for count in self.matrix.shape] and all(
                (side == side).all() for side in scores
            ):
                return [np.unique(side, return_inverse=True)[1] for side in scores]
        except TypeError:
            pass
        raise InputError(
            f"An operator returns two sequences, a score for each source and a score for each fact, none of them NaN. "
            f"On the network {self.network} it returned {returned!r}."
        )
