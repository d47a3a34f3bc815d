"""One Markov chain on one problem: its warm-up, and its draws."""

from dataclasses import dataclass, field

import numpy as np

from whyfore.common.arrays import FloatArray
from whyfore.model.engine import nuts
from whyfore.model.engine.density import Density
from whyfore.model.engine.peak import Peak

# Transitions that tune the step, and whether the metric is then fitted to them.
type WarmUp = tuple[tuple[int, bool], ...]
FULL: WarmUp = ((20, False), (60, True), (100, True), (40, False))
SHORT: WarmUp = ((40, True), (20, False))
BRIEF: WarmUp = ((20, False),)
_WARM_UP_SHARE = 0.1  # of the budget, for each of those windows


@dataclass
class Chain:
    """`budget` is the gradients that it may still spend."""

    density: Density
    tree: nuts.Tree
    rng: np.random.Generator
    budget: int
    step: float = 0.5
    divergences: int = 0
    batches: list[FloatArray] = field(default_factory=list)
    unused: list[FloatArray] = field(default_factory=list)  # draws and gradients that the metric has not been fitted to

    @classmethod
    def warmed_up(
        cls, density: Density, peak: Peak, rng: np.random.Generator, budget: int, windows: WarmUp = FULL
    ) -> Chain:
        """From a start of its own near the mode, with the curvature there as its first metric."""
        chain = cls(density, nuts.Tree.at((peak.mode + peak.draw(1, rng)[0]) / 2, peak.root), rng, budget)
        for length, refit in windows:
            draws, _ = chain._run(length, True, int(_WARM_UP_SHARE * budget))
            if refit:
                chain._refit(draws)
        return chain

    @property
    def made(self) -> int:
        return sum(map(len, self.batches))

    @property
    def position(self) -> FloatArray:
        return np.asarray(self.tree.centre + self.tree.root @ self.tree.points[0, : len(self.tree.centre)])

    @property
    def draws(self) -> FloatArray:
        return np.concatenate(self.batches)

    def advance(self, count: int) -> None:
        """Make `count` more draws, or as many as the budget allows, and at least one."""
        draws, divergences = self._run(count, False, self.budget)
        self.divergences += divergences
        self.unused.append(draws)
        self.batches.append(self.tree.centre + draws[:, 0] @ self.tree.root.T)

    def retune(self) -> None:
        """Fit the metric to the latest draws, which have seen more of a slow posterior than the warm-up did."""
        self._refit(np.concatenate(self.unused))
        self.unused.clear()
        self._run(FULL[-1][0], True, int(_WARM_UP_SHARE * self.budget))

    def wander(self) -> None:
        """Make one move, and keep no draw of it."""
        self._run(1, False, 1)

    def _refit(self, draws: FloatArray) -> None:
        self.tree = nuts.Tree.at(self.position, self.tree.root @ _better_root(draws))

    def _run(self, count: int, adapt: bool, budget: int) -> tuple[FloatArray, int]:
        draws = np.zeros((count, 2, len(self.tree.centre)))
        made, spent, divergences, step = nuts.run(
            self.density, self.tree, self.rng, self.step, adapt, max(budget, 1), draws
        )
        self.budget -= spent
        self.step = step if adapt else self.step
        return draws[:made], divergences


def _better_root(draws: FloatArray) -> FloatArray:
    """A root of the geometric mean of the draws' covariance and the inverse of their gradients' (Seyboldt's metric).

    Both are shrunk towards the present metric. For a Gaussian their sampling errors cancel, so few draws suffice.
    """
    size = draws.shape[2]
    centred = draws - draws.mean(axis=0)
    spread, steepness = (centred[:, k].T @ centred[:, k] + (10 + size / 2) * np.eye(size) for k in (0, 1))
    factor = np.linalg.cholesky(steepness)
    values, vectors = np.linalg.eigh(factor.T @ spread @ factor)
    return np.asarray(np.linalg.solve(factor.T, vectors * values**0.25))
