"""Who claims what, as numbers: the input of every method."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from whyfore.common.arrays import BoolArray, FloatArray, IntArray
from whyfore.common.errors import InputError

type Sparse = Any  # scipy.sparse has no types
type Product = Callable[[FloatArray], FloatArray]


@dataclass(frozen=True, eq=False)
class Network:
    """Sources, facts and objects, each numbered from 0. A source may be silent and a fact may have no backer.

    `backing` is Mᵀ, sparse (facts, sources): the weight of each claim, which is 1 unless votes are rated or split.
    For each fact, `objects` gives its object and `labels` its value, numbered alike across objects. `known` lists
    the facts that are known to be true.
    """

    backing: Sparse
    objects: IntArray
    labels: IntArray
    known: tuple[int, ...] = ()

    @classmethod
    def from_matrix(cls, matrix: ArrayLike | str, objects: ArrayLike | None = None) -> Network:
        """From the 0/1 matrix M (sources, facts), or its rows as text such as "110 100 001".

        `objects` names each fact's object. By default every fact has its own.
        """
        rows: Any = [list(row) for row in matrix.split()] if isinstance(matrix, str) else matrix
        try:
            claims = np.array(rows, dtype=float)
        except TypeError, ValueError:
            claims = np.empty(0)
        if claims.ndim != 2 or not claims.size or not ((claims == 0) | (claims == 1)).all():
            raise InputError('A claims matrix needs rows of 0s and 1s, all of one length, such as "110 100 001".')
        names = np.arange(claims.shape[1]) if objects is None else np.asarray(objects)
        if names.shape != claims.shape[1:]:
            raise InputError(f"The matrix has {claims.shape[1]} facts (columns), so name one object for each.")
        codes = np.unique(names, return_inverse=True)[1]
        rivals = codes[:, None] == codes
        if len(torn := np.flatnonzero((claims @ rivals > 1).any(axis=1))):
            raise InputError(f"Source {torn[0]} backs two facts of one object. Keep one of them.")
        return cls(sparse.csr_array(claims.T), codes, np.tril(rivals, -1).sum(axis=1))

    @property
    def source_count(self) -> int:
        return int(self.backing.shape[1])

    @property
    def fact_count(self) -> int:
        return len(self.objects)

    @cached_property
    def object_count(self) -> int:
        return int(self.objects.max()) + 1

    @cached_property
    def to_facts(self) -> Product:
        """Multiplies by Mᵀ: each fact's sum over its backers."""
        return product(self.backing)

    @cached_property
    def to_sources(self) -> Product:
        """Multiplies by M: each source's sum over its facts."""
        return product(self.backing.T)

    @cached_property
    def matrix(self) -> BoolArray:
        """M as a dense table, for small networks."""
        return np.asarray(self.backing.toarray().T > 0)

    @cached_property
    def votes(self) -> FloatArray:
        """The weight behind each fact."""
        return self.to_facts(np.ones(self.source_count))

    @cached_property
    def activity(self) -> FloatArray:
        """The weight of each source's claims."""
        return self.to_sources(np.ones(self.fact_count))

    @cached_property
    def settled(self) -> BoolArray:
        """The facts whose object has a known answer."""
        return np.isin(self.objects, self.objects[list(self.known)])

    def unweighted(self) -> Network:
        """The same claims, each with weight 1."""
        return self if (self.backing.data == 1).all() else replace(self, backing=self.backing.sign())

    def object_total(self, values: ArrayLike) -> FloatArray:
        """For each fact, the sum of `values` over it and its rivals."""
        return np.asarray(np.bincount(self.objects, np.asarray(values), self.object_count)[self.objects], dtype=float)

    def object_best(self, values: FloatArray) -> FloatArray:
        """For each fact, the largest of `values` over it and its rivals."""
        best = np.full(self.object_count, -np.inf)
        np.maximum.at(best, self.objects, values)
        return best[self.objects]

    def leading(self, values: FloatArray) -> BoolArray:
        """The facts whose value no rival exceeds."""
        return np.asarray(values == self.object_best(values))

    def shares(self, values: FloatArray) -> FloatArray:
        """`values` scaled to sum to 1 within each object; all 0 where the object's are."""
        return ratio(values, self.object_total(values))

    def clamped(self, belief: FloatArray, true: float = 1.0) -> FloatArray:
        """`belief` with the known facts set to `true` and their rivals to 0."""
        if self.known:
            belief = np.where(self.settled, 0.0, belief)
            belief[list(self.known)] = true
        return belief

    def __str__(self) -> str:
        return " ".join("".join("01"[claimed] for claimed in row) for row in self.matrix.tolist())


def ratio(top: FloatArray, bottom: FloatArray | float) -> FloatArray:
    """top / bottom, and 0 where bottom is 0."""
    return np.asarray(np.divide(top, bottom, out=np.zeros(len(top)), where=np.not_equal(bottom, 0)))


def product(matrix: Sparse) -> Product:
    """Multiplication by a sparse matrix, from a plain list of entries: three times as fast as short compressed rows."""
    entries = matrix.tocoo(copy=False)
    return lambda vector: np.atleast_1d(entries @ vector)  # a single row would give a scalar
