"""What every method returns."""

from dataclasses import dataclass

import numpy as np

from whyfore.common.arrays import BoolArray, FloatArray, IntArray

# The order of summation moves the last digits, and must not break a tie.
_TIE = 1e-11


@dataclass(frozen=True, eq=False)
class Order:
    """A ranking with ties. Tier 0 is the top. Nothing is known about the order within an `unresolved` tier."""

    tier: IntArray
    unresolved: BoolArray

    @classmethod
    def by(cls, scores: FloatArray) -> Order:
        """Highest score first. Scores that agree to 11 digits tie."""
        levels, level = np.unique(-scores, return_inverse=True)
        steps = np.diff(levels) > _TIE * np.minimum(np.abs(levels[1:]), np.abs(levels[:-1]))
        return cls(np.concatenate([[0], np.cumsum(steps)])[level], np.zeros(len(scores), dtype=bool))


@dataclass(frozen=True, eq=False)
class Scores:
    """Belief in each fact and trust in each source, with their rankings. Voting has no trust of its own."""

    belief: FloatArray
    trust: FloatArray | None
    facts: Order
    sources: Order
    rounds: int = 0
    converged: bool = True

    @classmethod
    def ranked(cls, belief: FloatArray, trust: FloatArray, rounds: int, converged: bool = True) -> Scores:
        """Scores whose rankings follow from their sizes."""
        return cls(belief, trust, Order.by(belief), Order.by(trust), rounds, converged)
