"""One cause and effect between two concepts, with the evidence for it."""

from dataclasses import dataclass
from typing import Literal

from whyfore.reading.statement import Statement

Standing = Literal["stated", "single-source", "corroborated", "contested"]


@dataclass(frozen=True)
class Evidence:
    """A statement as it bears on an edge.

    `sign` relates the two concepts, with opposites folded in: +1, -1, 0 for "no effect", or None for an effect without
    a direction. `weight` is the statement's part in the vote: copies and sentences of one source share a weight of 1.
    """

    statement: Statement
    sign: int | None
    weight: float = 1.0


@dataclass(frozen=True)
class Edge:
    """What is believed about one effect before any data are seen.

    `up`, `down` and `none` are shares of belief that sum to 1, and `sources` is how many independent sources stand
    behind them. The rest is what an analyst may state: the `adjective` for the size of the effect, its `delay` in
    steps, its `strength` in units of the effect for one unit of the cause, that it is `fixed` so that data do not move
    it, and that it is `curved`.
    """

    cause: str
    effect: str
    up: float
    down: float
    none: float = 0.0
    sources: float = 1.0
    standing: Standing = "stated"
    evidence: tuple[Evidence, ...] = ()
    adjective: str | None = None
    delay: int | None = None
    strength: float | None = None
    fixed: bool = False
    curved: bool = False

    @property
    def polarity(self) -> int:
        """The likelier direction: +1, -1, or 0 where neither leads."""
        return (self.up > self.down) - (self.up < self.down)
