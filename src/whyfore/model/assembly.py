"""From the draws of a region's parts to its `Dynamics`, with every series brought up to the end of the record."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from whyfore.common.arrays import FloatArray
from whyfore.model.dynamics import Curve, Dynamics, Effect, Node, Reading, compact
from whyfore.model.equations import Equation, System
from whyfore.model.network import Network
from whyfore.model.posterior import Drawn
from whyfore.model.shocks import Shocks
from whyfore.model.simulation import Drive, calendar_part, own_path, propagate
from whyfore.model.stability import damped
from whyfore.model.structure import Role, Structure


def first_step_needed(system: System) -> int:
    """The earliest step that is looked back on when the series are run on from where their rows stop."""
    return min(
        max(e.stop - len(e.memory), e.start) - max((term.last_lag for term in e.terms), default=0) - 1
        for e in system.equations
    )


def assemble(
    network: Network, structure: Structure, drawn: Sequence[Drawn], shocks: Sequence[Shocks], seed: tuple[int, ...]
) -> tuple[Dynamics, Mapping[tuple[int, ...], float]]:
    """Also gives the share of draws in which each set of looped concepts had to be damped."""
    system, count = structure.system, len(network.concepts)
    knots = [[structure.knots.get(edge) for edge in edges] for edges in network.incoming]
    nodes = [
        _node(equation, role, draws, law, knots[index] if index < count else None)
        for index, (equation, role, draws, law) in enumerate(
            zip(system.equations, structure.roles, drawn, shocks, strict=True)
        )
    ]
    levels = np.array([system.values, system.values * 0])
    for index, draws in enumerate(drawn):
        levels[:, index, draws.unknown_steps] = draws.unknown_levels
    latest = [float(np.nan_to_num(levels[0, e.series, e.stop - 1])) for e in system.equations]
    nodes, unstable = damped(nodes, latest)
    readers = {role.gauge.name: index for index, role in enumerate(structure.roles) if role.gauge}
    anchors = tuple(readers[gauge.name] if gauge else None for gauge in structure.anchors)
    dynamics = Dynamics(network.concepts, tuple(nodes), anchors, levels)
    dynamics = _brought_up_to_date(dynamics, system, drawn, np.random.default_rng(seed))
    for index, span in enumerate(structure.spans):
        before = np.arange(levels.shape[2]) < system.equations[index].start
        gauge = structure.roles[index].gauge
        levels[:, index, before & ~np.isin(np.arange(len(before)), gauge.steps if gauge and span.exact else [])] = (
            np.nan
        )
    return replace(dynamics, levels=compact(levels[:, :count])), unstable


def _node(
    equation: Equation, role: Role, drawn: Drawn, shocks: Shocks, knots: Sequence[FloatArray | None] | None
) -> Node:
    """`knots` is None for an indicator, which is forecast step by step whatever period its readings averaged."""
    effects = []
    for index, (term, place) in enumerate(zip(equation.terms, equation.strength_places, strict=True)):
        shares, bends = np.split(drawn.parameters[place + 1 : place + len(term.priors)], [len(term.delays)])
        own_knots = knots[index] if knots else None
        curve = None if own_knots is None else Curve(own_knots, bends)
        shapes = term.shapes if knots else np.ones((1, 1))
        effects.append(Effect(term.source, drawn.parameters[place], term.first_lag, shapes, shares, curve))
    gauge, reading = role.gauge, None
    noise = 1 / drawn.filter[0]
    memory = -drawn.filter[1:] * noise
    if gauge:
        reading = Reading(gauge.name, gauge.scale, gauge.seen)
        if knots is None and gauge.scale.kind == "ordinal" and not gauge.settings.error:
            noise = np.sqrt(np.maximum(noise**2 - equation.floor**2, 0))  # the forecast's own rounding adds that part
    coefficients = drawn.parameters[1 + len(memory) :][: len(equation.coefficients)]
    nothing = np.zeros((0, 1))
    return Node(
        role.concept, reading, tuple(effects), role.baseline, coefficients, compact(memory), compact(noise), shocks,
        nothing, nothing,
    )  # fmt: skip


def _brought_up_to_date(
    dynamics: Dynamics, system: System, drawn: Sequence[Drawn], rng: np.random.Generator
) -> Dynamics:
    """Simulate each series from where its rows stop, and keep the state at the end. Fills `dynamics.levels` in."""
    first, length = first_step_needed(system), system.values.shape[1]
    paths = [np.tile(np.nan_to_num(values[first:, None]), dynamics.draws) for values in system.values]
    for path, draws in zip(paths, drawn, strict=True):
        path[draws.unknown_steps[draws.unknown_steps >= first] - first] = draws.latest_unknowns
    owns = []
    for node, equation in zip(dynamics.nodes, system.equations, strict=True):
        order, stop = len(node.memory), equation.stop
        steps, own = np.arange(max(stop - order, equation.start), stop), np.zeros((order, dynamics.draws))
        driven = [Drive(effect) for effect in node.effects]
        for row, (t, calendar) in enumerate(zip(steps - first, calendar_part(node, steps), strict=True), -len(steps)):
            own[row] = (
                paths[equation.series][t] - calendar - np.sum([drive.at(paths, int(t)) for drive in driven], axis=0)
            )
        later = np.arange(stop, length)
        owns.append(own_path(node, own, later, node.shocks.draw(rng, len(later), dynamics.draws)))
    for node, equation, path, own in zip(dynamics.nodes, system.equations, paths, owns, strict=True):
        path[equation.stop - first :] = calendar_part(node, np.arange(equation.stop, length)) + own[len(node.memory) :]
    propagate(dynamics, paths, [equation.stop - first for equation in system.equations], {})

    reaches = np.ones(len(paths), dtype=np.int64)
    for effect in (effect for node in dynamics.nodes for effect in node.effects):
        reaches[effect.source] = max(reaches[effect.source], effect.last_lag + 1)
    nodes = []
    for node, equation, path, own, reach in zip(dynamics.nodes, system.equations, paths, owns, reaches, strict=True):
        simulated = path[equation.stop - first :]
        dynamics.levels[:, equation.series, equation.stop :] = simulated.mean(axis=1), simulated.std(axis=1)
        past = path[-reach:]
        past = past[:, :1] if (past == past[:, :1]).all() else past
        nodes.append(replace(node, past=compact(past), own_past=compact(own[len(own) - len(node.memory) :])))
    return replace(dynamics, nodes=tuple(nodes))
