"""Feedback loops that would explode are damped, draw by draw, and named."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from whyfore.common.arrays import FloatArray
from whyfore.model.dynamics import Effect, Node, compact
from whyfore.model.network import components

_GROWTH_ALLOWED = 0.98
_SETTLING, _WATCHING = 40, 60


def damped(nodes: Sequence[Node], pivots: Sequence[float]) -> tuple[list[Node], dict[tuple[int, ...], float]]:
    """The nodes with their loops made stable, and for each set of looped nodes the share of draws that needed it."""
    links = [(effect.source, index) for index, node in enumerate(nodes) for effect in node.effects]
    labels = components(len(nodes), links, "strong")
    result, shares = list(nodes), {}
    for label in np.flatnonzero(np.bincount(labels) > 1):
        members = np.flatnonzero(labels == label).tolist()
        growth = _growth({i: [e for e in nodes[i].effects if labels[e.source] == label] for i in members})
        if (growth > 1).any():
            shares[tuple(members)] = float(np.mean(growth > 1))
            damping = compact(np.where(growth > 1, _GROWTH_ALLOWED / growth.clip(1), 1))
            for i in members:
                effects = (
                    replace(e, damping=damping, pivot=pivots[e.source]) if labels[e.source] == label else e
                    for e in nodes[i].effects
                )
                result[i] = replace(nodes[i], effects=tuple(effects))
    return result, shares


def _growth(loop: Mapping[int, Sequence[Effect]]) -> FloatArray:
    """The factor by which a disturbance grows each step, by power iteration. Every lag in a loop is 1 or more."""
    gains = np.array([sum(np.abs(effect.strength) for effect in effects) for effects in loop.values()])
    growth, suspects = np.zeros(gains.shape[1]), np.flatnonzero(gains.max(axis=0) >= 1)
    if not len(suspects):
        return growth
    row = {node: row for row, node in enumerate(loop)}
    terms = [(row[i], row[e.source], e, e.weights()[::-1, suspects]) for i, effects in loop.items() for e in effects]
    reach = max(effect.last_lag for _, _, effect, _ in terms)
    stretch = max(1, reach // 8)
    paths = np.zeros((len(loop), reach + 10, len(suspects)))
    paths[:, :reach] = np.random.default_rng(0).uniform(0.2, 1, (len(loop), reach, 1))
    logs = []
    for _ in range((_SETTLING + _WATCHING) * stretch // 10):
        for t in range(reach, reach + 10):
            for target, source, effect, weights in terms:
                paths[target, t] += np.einsum(
                    "ld,ld->d", weights, paths[source, t - effect.last_lag : t - effect.first_lag + 1]
                )
        sizes = np.sqrt((paths**2).sum(axis=(0, 1))) + 1e-300
        paths[:, :reach], paths[:, reach:] = paths[:, 10:] / sizes, 0
        logs.append(np.log(sizes))
    growth[suspects] = np.exp(np.mean(logs[_SETTLING * stretch // 10 :], axis=0) / 10)
    return growth
