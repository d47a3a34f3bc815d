"""What phrases are matched against, and the record of each match."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from whyfore.reading.grounding.ontology import Ontology

How = Literal["name", "alias", "opposite", "ontology", "indicator", "embedding", "own", "synonym", "left out"]


@dataclass(frozen=True)
class Concept:
    """A concept that the user names. More of an opposite is less of the concept."""

    name: str
    aliases: Sequence[str] = ()
    opposites: Sequence[str] = ()


@dataclass(frozen=True)
class Vocabulary:
    """Tried in order: `concepts`, the `ontology`, the names of `indicators`, then `embeddings` of all three.

    Phrases in `ignore` are left out. Those in `apart` stay concepts of their own, whatever they resemble.
    """

    concepts: Sequence[Concept] = ()
    indicators: Sequence[str] = ()
    ontology: Ontology | None = None
    embeddings: bool = False
    ignore: Sequence[str] = ()
    apart: Sequence[str] = ()


@dataclass(frozen=True)
class Grounding:
    """Where a phrase went. `flipped` means that more of the phrase is less of the concept.

    `concept` is None if the phrase was left out. `detail` is the term that it matched, or the reason.
    """

    phrase: str
    concept: str | None
    flipped: bool = False
    how: How = "own"
    detail: str = ""

    @property
    def sign(self) -> int:
        """What to multiply a statement's sign by."""
        return -1 if self.flipped else 1
