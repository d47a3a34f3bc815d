"""The record of a phrase that joined a concept."""

from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Merge:
    """A phrase that was read as a concept of another name, `how` it was matched, and how often it was mentioned.

    `sign` is -1 where more of the phrase is less of the concept.
    """

    concept: str
    phrase: str
    sign: int
    how: str
    mentions: int
