"""The account of what was read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd


class About(NamedTuple):
    """What a file says of an indicator."""

    unit: str = ""
    description: str = ""
    file: str = ""


class Note(NamedTuple):
    """A choice that the reader made, or something that the user should check."""

    file: str
    text: str


class Dropped(NamedTuple):
    """Rows that were left out for one reason, with the first few of their lines."""

    file: str
    reason: str
    rows: int
    lines: str


@dataclass(frozen=True, eq=False)
class Receipt:
    """What was read and what was not, as tables and sentences."""

    # One row an indicator: indicator, description, unit, file, frequency, regions, first, last, values, gaps, censored.
    indicators: pd.DataFrame
    # One row a series: indicator, region, frequency, first, last, values, gaps, missing (the first gaps), censored.
    series: pd.DataFrame
    dropped: pd.DataFrame  # file, reason, rows, lines
    sentences: tuple[str, ...]  # a summary, then each choice made, each gap and each reason for dropping rows

    def __str__(self) -> str:
        return "\n".join(self.sentences)


def listed(items: Sequence[str], most: int, total: int | None = None, last: str = " and ") -> str:
    """ "a, b and c", or "a, b and 7 more" past `most`."""
    more = (len(items) if total is None else total) - min(len(items), most)
    if more > 0:
        return f"{', '.join(items[:most])} and {more:,} more"
    return last.join([", ".join(items[:-1]), items[-1]]) if len(items) > 1 else "".join(items)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 or noun[-1] == 's' else 's'}"
