"""A network with its interchangeable sources, and its interchangeable facts, merged.

Members of one colour class have equal scores in every round, so the recurrence can run on the classes. Repeated
components collapse into one.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from whyfore.common.arrays import FloatArray, IntArray
from whyfore.truth.limit.colours import refine
from whyfore.truth.network import Product, Sparse, product

SOURCES, FACTS = SIDES = 0, 1


@dataclass(frozen=True, eq=False)
class Quotient:
    """Classes of sources and of facts, numbered so that each connected part is a run on both sides.

    `links[SOURCES][s, f]` is the weight that one source of class s puts on the facts of class f, and `links[FACTS]`
    is the converse. `bounds[side]` holds the start of each part's run, then the end. `sizes` counts the sources in
    each class: C = links[SOURCES] · links[FACTS] is symmetric in the inner product that they weight.
    """

    links: tuple[Sparse, Sparse]
    bounds: tuple[IntArray, IntArray]
    sizes: FloatArray

    @property
    def part_count(self) -> int:
        return len(self.bounds[SOURCES]) - 1

    @cached_property
    def counts(self) -> IntArray:
        """(side, part): the number of classes."""
        return np.diff(self.bounds)

    @cached_property
    def link_counts(self) -> IntArray:
        """The number of links in each part."""
        return np.asarray(np.diff(self.links[SOURCES].indptr[self.bounds[SOURCES]]), dtype=np.int64)

    @cached_property
    def parts(self) -> tuple[IntArray, ...]:
        """For each side, the part of each class."""
        return tuple(np.repeat(np.arange(self.part_count), counts) for counts in self.counts)

    @cached_property
    def _to_facts(self) -> Product:
        return product(self.links[FACTS])

    def step(self, trust: FloatArray) -> FloatArray:
        """C · trust."""
        return np.asarray(self.links[SOURCES] @ self._to_facts(trust))

    def by_part(self, operation: np.ufunc, values: np.ndarray, side: int = SOURCES) -> np.ndarray:
        """`values` reduced over each part."""
        return np.asarray(operation.reduceat(values, self.bounds[side][:-1]))

    def members(self, parts: IntArray, side: int) -> IntArray:
        """The classes of some parts, in order."""
        counts = self.counts[side, parts]
        return np.asarray(np.repeat(self.bounds[side][parts + 1] - counts.cumsum(), counts) + np.arange(counts.sum()))

    def take(self, parts: IntArray) -> Quotient:
        """The quotient of some parts alone, given in ascending order."""
        if len(parts) == self.part_count:
            return self
        sources, facts = (np.append(0, counts[parts].cumsum()) for counts in self.counts)
        links = []
        for side, bounds in ((SOURCES, facts), (FACTS, sources)):
            rows = self.links[side][self.members(parts, side)]
            shift = np.repeat(self.bounds[1 - side][parts] - bounds[:-1], self.link_counts[parts])
            links.append(_with_columns(rows, rows.indices - shift, bounds[-1]))
        return Quotient((links[0], links[1]), (sources, facts), self.sizes[self.members(parts, SOURCES)])

    def whole_numbers(self, part: int) -> list[IntArray]:
        """Both sides' links within one part, as dense matrices."""
        blocks = []
        for side, links in enumerate(self.links):
            ends = links.indptr[self.bounds[side][part] : self.bounds[side][part + 1] + 1]
            block = np.zeros((self.counts[side, part], self.counts[1 - side, part]), dtype=np.int64)
            rows, held = np.repeat(np.arange(len(block)), np.diff(ends)), slice(ends[0], ends[-1])
            block[rows, links.indices[held] - self.bounds[1 - side][part]] = links.data[held]
            blocks.append(block)
        return blocks


def merge(backing: Sparse) -> tuple[Quotient, list[IntArray]]:
    """The quotient of Mᵀ, which holds whole numbers, and the class of each source and fact: −1 if it has no claim."""
    halves = backing.T.tocsr(), backing
    source_count = backing.shape[1]
    colours = refine(
        np.append(halves[SOURCES].indptr[:-1], backing.indptr.astype(np.int64) + backing.nnz),
        np.append(halves[SOURCES].indices.astype(np.int64) + source_count, backing.indices),
        np.append(halves[SOURCES].data, backing.data).astype(np.int64),
        source_count,
    )
    example = np.empty(colours.max() + 1, dtype=np.int64)
    example[colours] = np.arange(len(colours))
    # One member stands for each class. Keeping the members' own order keeps memory access local.
    stands = example[colours] == np.arange(len(colours))
    sides = np.split(colours, [source_count])
    chosen = [
        np.flatnonzero(standing & (np.diff(half.indptr) > 0))
        for standing, half in zip(np.split(stands, [source_count]), halves, strict=True)
    ]
    classes, links = _numbered(halves, sides, chosen)
    part_count, parts = _parts(links[FACTS])
    if part_count > 1:
        chosen = [members[np.argsort(part, kind="stable")] for members, part in zip(chosen, parts, strict=True)]
        classes, links = _numbered(halves, sides, chosen)
    for side in links:
        side.sum_duplicates()
    sources, facts = (np.append(0, np.bincount(part).cumsum()) for part in parts)
    sizes = np.bincount(classes[SOURCES] + 1)[1:].astype(float)
    return Quotient((links[0], links[1]), (sources, facts), sizes), classes


def _numbered(
    halves: tuple[Sparse, Sparse], colours: list[IntArray], chosen: list[IntArray]
) -> tuple[list[IntArray], list[Sparse]]:
    number = np.full(sum(map(len, colours)), -1)
    for side in SIDES:
        number[colours[side][chosen[side]]] = np.arange(len(chosen[side]))
    classes = [number[colour] for colour in colours]
    rows = [halves[side][chosen[side]] for side in SIDES]
    return classes, [
        _with_columns(rows[side], classes[1 - side][rows[side].indices], len(chosen[1 - side])) for side in SIDES
    ]


def _parts(backing: Sparse) -> tuple[int, list[IntArray]]:
    """Connected parts. Each fact ties its backers to its first, so only the sources need searching."""
    first = backing.indices[backing.indptr[:-1]]
    ends = np.repeat(first, np.diff(backing.indptr)), backing.indices
    rows = sparse.csr_array((np.ones(backing.nnz, dtype=bool), ends), shape=(backing.shape[1],) * 2)
    count, part = connected_components(rows, directed=False)
    return count, [part, part[first]]


def _with_columns(rows: Sparse, columns: IntArray, width: int) -> Sparse:
    return sparse.csr_array((rows.data, columns.astype(rows.indptr.dtype), rows.indptr), shape=(rows.shape[0], width))
