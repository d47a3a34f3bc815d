"""Conditioning a simulation on news, so that causes move as well as effects.

In each draw the shocks are moved by the least that makes the news come true: ε + Jᵀ(JJᵀ)⁻¹(news − simulated), with J
the news' derivative in the shocks. For Gaussian shocks and straight edges that is an exact conditional draw.
"""

from collections.abc import Sequence

import numpy as np

from whyfore.common.arrays import FloatArray
from whyfore.common.errors import LimitError
from whyfore.model.dynamics import compact
from whyfore.model.simulation import Holds, Simulation

MOST_NEWS = 5_000  # observed values times the steps up to the last of them
_CORRECTIONS = 3  # bounds and curves bend the response, so one step may fall short


def conditioned(simulation: Simulation, holds: Holds, news: Holds) -> list[FloatArray]:
    """Each node's path, given what is held and what is seen."""
    cells = [(node, int(t)) for node, path in news.items() for t in np.flatnonzero(~np.isnan(path[:, 0]))]
    if not cells:
        return simulation.run(holds)
    horizon = max(t for _, t in cells) + 1
    if len(cells) * horizon > MOST_NEWS:
        raise LimitError(
            f"A scenario observes {len(cells):,} values over {horizon:,} steps; the product's limit is {MOST_NEWS:,}."
        )
    paths = simulation.run(holds)
    slopes = _slopes(simulation, holds, paths, cells, horizon)
    square = sum(slope @ slope.transpose(0, 2, 1) for slope in slopes.values()).astype(np.float64)  # type: ignore[union-attr]
    square += (1e-6 * np.trace(square, axis1=1, axis2=2) / len(cells) + 1e-12)[:, None, None] * np.eye(len(cells))
    shocks = [shock.copy() for shock in simulation.shocks]
    for _ in range(_CORRECTIONS):
        misses = np.array([news[node][t] - paths[node][t] for node, t in cells]).T
        pushes = np.linalg.solve(square, misses[..., None])
        for node, slope in slopes.items():
            shocks[node][:horizon] += (slope * pushes).sum(axis=1).T
        own = simulation.own_parts(shocks)
        paths = simulation.run(holds, own)
    return simulation.run({**holds, **news}, own)


def _slopes(
    simulation: Simulation, holds: Holds, paths: Sequence[FloatArray], cells: Sequence[tuple[int, int]], horizon: int
) -> dict[int, FloatArray]:
    """For each node that matters, d cell / d shock, shaped (draws, cells, steps), by the equations run backwards."""
    dynamics = simulation.dynamics
    shape, pulls = (horizon, len(cells), dynamics.draws), dict[int, FloatArray]()

    def pull_on(node: int) -> FloatArray:
        if node not in pulls:
            pulls[node] = compact(np.zeros(shape))
        return pulls[node]

    for cell, (index, t) in enumerate(cells):
        pull_on(index)[t, cell] = 1
    weights = [[compact(effect.weights()) for effect in one.effects] for one in dynamics.nodes]
    for t in reversed(range(horizon)):
        for index in (index for index in reversed(dynamics.order) if index in pulls):
            if index in holds and not np.isnan(holds[index][t, 0]):
                pulls[index][t] = 0
            for effect, by_lag in zip(dynamics.nodes[index].effects, weights[index], strict=True):
                earlier = np.arange(t - effect.first_lag, max(t - effect.last_lag, 0) - 1, -1)
                slopes = by_lag[: len(earlier)]
                if effect.curve:
                    slopes = slopes * effect.curve.slopes(paths[effect.source][earlier])
                pull_on(effect.source)[earlier] += slopes[:, None] * pulls[index][t]
    for index, pull in pulls.items():
        node = dynamics.nodes[index]
        for t in reversed(range(horizon)):
            later = pull[t + 1 : t + 1 + len(node.memory)]
            pull[t] += np.einsum("ld,lcd->cd", node.memory[: len(later)], later)
        pull *= node.shocks.spreads(simulation.steps[:horizon])[:, None, None] * node.noise
        pulls[index] = np.ascontiguousarray(pull.T)
    return pulls
