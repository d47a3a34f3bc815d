"""A change in one region, as a linear system that carries it exactly.

Between two runs of one draw, every bend (a curve, a bound, a transform) is replaced by its secant. Each node's change
is then what its edges carry to it plus what arises there:

    Δx_i(t) = gate_i(t) · Σ_e Σ_l w_el · slope_e(t − l) · Δx_source(t − l) + arising_i(t)

A *weight* on a node is how much one unit of Δx(t) adds to the answer; it is shaped (steps, draws), as changes are.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from whyfore.analysis.question import upstream_nodes
from whyfore.common.arrays import FloatArray
from whyfore.model.dynamics import Dynamics, Effect
from whyfore.model.forecast import Outcome
from whyfore.model.simulation import calendar_part

_NOTHING = 1e-9


@dataclass(frozen=True)
class Link:
    """One edge. `early` is what it still delivers of its source's moves before the forecast began."""

    source: int
    first_lag: int
    weights: FloatArray  # (lags, draws)
    slopes: FloatArray
    early: FloatArray

    def forward(self, changes: FloatArray) -> FloatArray:
        return _delayed(self.weights, self.first_lag, self.slopes * changes)

    def backward(self, weight: FloatArray) -> FloatArray:
        return self.slopes * _delayed(self.weights, self.first_lag, weight[::-1])[::-1]


@dataclass(frozen=True)
class Flows:
    """For the target and all that is upstream of it. `weight` is on the target, and `start` its value to begin with."""

    dynamics: Dynamics
    target: int
    weight: FloatArray
    start: FloatArray
    changes: Mapping[int, FloatArray]
    gates: Mapping[int, FloatArray]
    links: Mapping[int, list[Link]]
    arising: Mapping[int, FloatArray]
    calendar: FloatArray  # the part of what arises at the target's concept that is season and trend

    def weights_everywhere(self) -> dict[int, FloatArray]:
        """Each node's weight through all paths and loops at once, by running the system backwards."""
        weights = {node: np.zeros_like(self.weight) for node in self.links}
        weights[self.target] += self.weight
        order = [node for node in reversed(self.dynamics.order) if node in weights]
        for t in reversed(range(len(self.weight))):
            for node in order:
                passed = weights[node][t] * self.gates[node][t]
                for link in self.links[node]:
                    latest = t - link.first_lag
                    if latest >= 0:
                        rows = slice(max(latest + 1 - len(link.weights), 0), latest + 1)
                        weights[link.source][rows] += link.weights[: latest + 1][::-1] * link.slopes[rows] * passed
        return weights


def flows(outcome: Outcome, name: str, step: int, scenario: bool) -> Flows:
    """Of a scenario's difference from the baseline at `step`, or else of the change since the record ended."""
    simulation, steps = outcome.simulation, step + 1
    dynamics, (target, reading) = simulation.dynamics, simulation.dynamics.find(name)
    nodes, shape = dynamics.nodes, (steps, dynamics.draws)
    upstream = upstream_nodes(dynamics, target)
    after = {at: outcome.paths[at][:steps] for at in upstream}
    before = {
        at: simulation.baseline[at][:steps] if scenario else np.broadcast_to(nodes[at].past[-1].astype(float), shape)
        for at in upstream
    }
    changes = {at: after[at] - before[at] for at in upstream}
    held = {at: ~np.isnan(path[:steps]) for one in outcome.pulls if not one.news for at, path in one.scores.items()}
    only_holds = scenario and not any(one.news for one in outcome.pulls)
    links, gates, arising = {}, {}, {}
    for at in upstream:
        links[at] = [
            _link(e, before[e.source], after[e.source], None if scenario else nodes[e.source].past)
            for e in nodes[at].effects
        ]
        carried = sum((link.forward(changes[link.source]) + link.early for link in links[at]), np.zeros(shape))
        gates[at] = np.where(held.get(at, False), 0, secant(changes[at], carried) if only_holds else np.ones(shape))
        arising[at] = changes[at] - gates[at] * carried
    in_units = reading.scale.smooth_values if reading else np.asarray
    weight = np.zeros(shape)
    ends = before[target][step], after[target][step]
    ends = ends[0], np.where(np.abs(ends[1] - ends[0]) > _NOTHING, ends[1], ends[0] + 1e-6)
    weight[step] = (in_units(ends[1]) - in_units(ends[0])) / (ends[1] - ends[0])
    calendar = calendar_part(nodes[nodes[target].concept], np.append(simulation.steps[0] - 1, simulation.steps[:steps]))
    start = reading.scale.values(ends[0]) if reading else ends[0]
    seasons = np.zeros(shape) if scenario else calendar[1:] - calendar[0]
    return Flows(dynamics, target, weight, start, changes, gates, links, arising, seasons)


def secant(rise: FloatArray, run: FloatArray) -> FloatArray:
    return np.divide(rise, run, out=np.ones_like(rise), where=np.abs(run) > _NOTHING)


def _link(effect: Effect, before: FloatArray, after: FloatArray, past: FloatArray | None) -> Link:
    bend, weights = effect.curve or np.asarray, effect.weights()
    slopes = secant(bend(after) - bend(before), after - before) if effect.curve else np.ones((len(after), 1))
    early = np.zeros((1, 1))
    if past is not None and effect.last_lag:
        recent = bend(np.broadcast_to(past.astype(np.float64), (len(past), after.shape[1])))
        delivered = _delayed(weights, effect.first_lag, np.concatenate([recent - recent[-1], np.zeros_like(after)]))
        early = delivered[len(past) :] - delivered[len(past) - 1]
    return Link(effect.source, effect.first_lag, weights, slopes, early)


def _delayed(weights: FloatArray, first_lag: int, series: FloatArray) -> FloatArray:
    """Σ_l weights_l · series(t − l), with nothing before the first row."""
    result = np.zeros((len(series), max(weights.shape[1], series.shape[1])))
    for lag, weight in zip(range(first_lag, len(series)), weights, strict=False):
        result[lag:] += weight * series[: len(series) - lag]
    return result
