"""Running the fitted equations forward. Every path is shaped (steps, draws), in scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whyfore.common.arrays import FloatArray, IntArray
from whyfore.model.dynamics import Dynamics, Effect, Node

Holds = Mapping[int, FloatArray]  # for some nodes, the path at which each is held; NaN where it is free


@dataclass(frozen=True)
class Simulation:
    """One set of shocks for the `steps` that follow the record. Runs that share it differ only by what is held."""

    dynamics: Dynamics
    steps: IntArray
    seed: tuple[int, ...]

    @cached_property
    def shocks(self) -> list[FloatArray]:
        """For each node, in units of its usual shock. A longer horizon keeps the shorter one's."""
        return [
            node.shocks.draw(np.random.default_rng([*self.seed, index]), len(self.steps), self.dynamics.draws)
            for index, node in enumerate(self.dynamics.nodes)
        ]

    def own_parts(self, shocks: Sequence[FloatArray]) -> list[FloatArray]:
        """What each node does by itself: its baseline plus u."""
        return [
            calendar_part(node, self.steps) + own_path(node, node.own_past, self.steps, shock)[len(node.memory) :]
            for node, shock in zip(self.dynamics.nodes, shocks, strict=True)
        ]

    @cached_property
    def own(self) -> list[FloatArray]:
        return self.own_parts(self.shocks)

    @cached_property
    def baseline(self) -> list[FloatArray]:
        """Each node's path when nothing is held."""
        return self.run({})

    def run(self, holds: Holds, own: Sequence[FloatArray] | None = None) -> list[FloatArray]:
        """Each node's path. A held node is cut from its causes."""
        nodes, own = self.dynamics.nodes, self.own if own is None else own
        reach = max(len(node.past) for node in nodes)
        paths = [np.zeros((reach + len(self.steps), self.dynamics.draws)) for _ in nodes]
        for node, path, part in zip(nodes, paths, own, strict=True):
            path[reach - len(node.past) : reach], path[reach:] = node.past, part
        propagate(self.dynamics, paths, [reach] * len(nodes), holds)
        return [path[reach:] for path in paths]


def calendar_part(node: Node, steps: IntArray) -> FloatArray:
    return np.asarray(node.baseline.features(steps).T @ node.coefficients)


def own_path(node: Node, past: FloatArray, steps: IntArray, shocks: FloatArray) -> FloatArray:
    """u at the steps of `past`, and then at `steps`."""
    memory, order = node.memory[::-1].astype(np.float64), len(node.memory)
    path = np.concatenate([past, shocks * node.shocks.spreads(steps)[:, None] * node.noise])
    for t in range(len(steps) if order else 0):
        path[t + order] += np.einsum("ld,ld->d", memory, path[t : t + order])
    return path


class Drive:
    """An effect made ready for many steps."""

    def __init__(self, effect: Effect) -> None:
        self._effect, self._oldest_first = effect, effect.weights()[::-1].copy()
        self._rest = (effect.strength - self._oldest_first.sum(axis=0)) * effect.pivot if effect.pivot else 0.0

    def at(self, paths: Sequence[FloatArray], t: int) -> FloatArray:
        """What it adds to its node at row t."""
        effect = self._effect
        window = paths[effect.source][t - effect.last_lag : t - effect.first_lag + 1]
        return np.asarray(
            np.einsum("ld,ld->d", self._oldest_first, effect.curve(window) if effect.curve else window) + self._rest
        )


def propagate(dynamics: Dynamics, paths: Sequence[FloatArray], begins: Sequence[int], holds: Holds) -> None:
    """From its row in `begins`, each path holds its node's own part. Add its causes' effects to it, in place."""
    drives = [[Drive(effect) for effect in node.effects] for node in dynamics.nodes]
    for t in range(min(begins), len(paths[0])):
        for index in dynamics.order:
            if t < begins[index]:
                continue
            node, now = dynamics.nodes[index], paths[index][t]
            for drive in drives[index]:
                now += drive.at(paths, t)
            if node.reading and node.concept == index:
                now[:] = node.reading.scale.confine(now)
            if index in holds:
                held = holds[index][t - begins[index]]
                np.copyto(now, held, where=~np.isnan(held))
