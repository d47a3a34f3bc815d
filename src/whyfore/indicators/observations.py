"""Values as they were found, in any order and perhaps repeated, with the way back to their rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whyfore.common.arrays import FloatArray, IntArray
from whyfore.common.cells import Sheet
from whyfore.indicators.receipt import About, Dropped, Note, listed


@dataclass(frozen=True)
class Observations:
    """Arrays of one length. Indicators and regions are places in the lists of a `Ledger`."""

    indicators: IntArray
    regions: IntArray
    frequencies: NDArray[np.int8]  # places in FREQUENCIES
    ordinals: IntArray
    spans: IntArray
    values: FloatArray
    censored: NDArray[np.int8]
    origins: IntArray  # rows, counted on through the ledger's sources

    def take(self, rows: NDArray[Any], **known: NDArray[Any]) -> Observations:
        """Some rows. `known` gives arrays that are already in their new order."""
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows

        def taken(array: NDArray[Any]) -> NDArray[Any]:
            return repeated(array[0], len(rows)) if array.strides == (0,) and len(array) else array.take(rows)

        names = (one.name for one in fields(self))
        return Observations(*(known[name] if name in known else taken(getattr(self, name)) for name in names))

    @classmethod
    def joined(cls, parts: Sequence[Observations]) -> Observations:
        if len(parts) == 1:
            return parts[0]
        return cls(*(np.concatenate([getattr(part, one.name) for part in parts]) for one in fields(cls)))


@dataclass(frozen=True)
class Source:
    """A table, or a whole file that was read before."""

    where: str
    body: Sheet | None = None
    remarks: Sequence[tuple[str, int]] = ()  # the headings and places of columns that a filter could use


@dataclass
class Ledger:
    """The names, and all that the receipt will tell, gathered while a file is read."""

    file: str
    indicators: dict[str, int] = field(default_factory=dict)
    regions: dict[str, int] = field(default_factory=dict)  # "" for none
    about: dict[str, About] = field(default_factory=dict)
    region_codes: dict[str, str] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    dropped: list[Dropped] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    value_count: int = 0
    ends: list[int] = field(default_factory=lambda: [0])

    def add_source(self, source: Source) -> int:
        """Returns the origin of its first row."""
        self.sources.append(source)
        self.ends.append(self.ends[-1] + (len(source.body.lines) if source.body else 1))
        return self.ends[-2]

    def locate(self, origin: int) -> tuple[Source, int]:
        place = int(np.searchsorted(self.ends, origin, "right")) - 1
        return self.sources[place], origin - self.ends[place]

    def place(self, origin: int) -> str:
        """The file and line of an origin."""
        source, row = self.locate(origin)
        return f"{source.where}, {source.body.line(row)}" if source.body else source.where

    def note(self, text: str) -> None:
        if (note := Note(self.file, text)) not in self.notes:
            self.notes.append(note)

    def drop(self, origins: IntArray, reason: str) -> None:
        """Record that these rows, or cells of them, were left out."""
        if len(origins):
            distinct = np.flatnonzero(np.bincount(origins))
            located = [self.locate(origin) for origin in distinct[:6].tolist()]
            lines = [str(source.body.lines[row]) for source, row in located if source.body]
            self.dropped.append(
                Dropped(self.file, reason, len(distinct), listed(lines, 5, len(distinct)) if lines else "")
            )

    def drop_lines(self, lines: Sequence[int], reason: str) -> None:
        """The same for rows that are in no source."""
        if len(lines):
            self.dropped.append(Dropped(self.file, reason, len(lines), listed([str(line) for line in lines], 5)))


def repeated(value: np.generic, count: int) -> NDArray[Any]:
    """A read-only array of one value, which takes no memory and no time to reorder."""
    return np.broadcast_to(value, count)


def sort_with_order(keys: IntArray) -> IntArray:
    """Sort keys from 0 up in place, and return where each came from. Packing the two is far quicker than `argsort`."""
    bits = len(keys).bit_length()
    if keys.max() >> (62 - bits):
        order = np.argsort(keys)
        keys[:] = keys[order]
        return order
    order = np.arange(len(keys))
    keys <<= bits
    keys |= order
    keys.sort()
    np.bitwise_and(keys, (1 << bits) - 1, out=order)
    keys >>= bits
    return order


def places(known: dict[str, int], names: Sequence[str]) -> IntArray:
    """The place of each name, adding those that are new."""
    return np.array([known.setdefault(name, len(known)) for name in names], dtype=np.int64)
