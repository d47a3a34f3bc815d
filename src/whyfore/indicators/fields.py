"""A column together with its heading."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whyfore.common.cells import Column
from whyfore.common.errors import unknown_name
from whyfore.common.numbers import DECORATED, MISSING, NUMBER, is_abbreviated
from whyfore.indicators import vocabulary as words
from whyfore.indicators.choice import name_key
from whyfore.indicators.headings import Heading, kind_of

_SAMPLE = 24


@dataclass(frozen=True, eq=False)
class Field:
    """A column with its heading."""

    heading: Heading
    column: Column

    @property
    def label(self) -> str:
        return self.heading.label

    def has(self, vocabulary: dict[str, int]) -> bool:
        return self.rank(vocabulary) is not None

    def rank(self, vocabulary: dict[str, int]) -> int | None:
        """HXL tags count where the heading says nothing."""
        own = words.rank(self.heading.name, vocabulary)
        return own if own is not None or not self.heading.tag else words.rank(self.heading.tag, vocabulary)

    @cached_property
    def sample(self) -> list[str]:
        """Some cells from all over the column, without those that mean no value."""
        cells = self.column.take(np.arange(0, len(self.column), len(self.column) // _SAMPLE + 1)).text.to_pylist()
        found = [cell for cell in cells if kind_of(cell) != MISSING]
        if len(found) < 3:
            found = [cell for cell in self.column.coded[1][: 10 * _SAMPLE] if kind_of(cell) != MISSING]
        return found

    @cached_property
    def is_numeric(self) -> bool:
        if not self.column.is_text:
            return bool(self.column.filled().any())
        numbers = sum(kind_of(cell) in (NUMBER, DECORATED) or is_abbreviated(cell) for cell in self.sample)
        return numbers > 0 and 2 * numbers >= len(self.sample)

    @property
    def is_text(self) -> bool:
        """Whether it holds words, which may be such as NA."""
        return not self.is_numeric and bool(self.sample or self.column.filled().any())

    @property
    def is_code(self) -> bool:
        return self.has(words.CODE_WORDS) and not self.has(words.NAME_WORDS)

    @property
    def variety(self) -> int:
        return len(self.column.coded[1]) - ("" in self.column.coded[1])


def named_fields(names: Sequence[str], fields: Sequence[Field], where: str) -> list[Field]:
    """The columns that a setting names."""
    known = {
        name_key(name): one for one in fields[::-1] for name in (one.heading.tag, one.heading.name, one.label) if name
    }
    for name in names:
        if name_key(name) not in known:
            raise unknown_name("column", name, [one.label for one in fields if one.label], where)
    return [known[name_key(name)] for name in names]
