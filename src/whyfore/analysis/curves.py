"""Edges that bend: the points behind an edge, and whether a curve through them does better out of sample.

Nothing is refitted. An effect's record, less what its other causes explain, is regressed on one cause: once as a line,
and once as a curve in the direction that the evidence gives. Blocks of time are left out in turn. All else comes from
the fit with the straight edge, which if anything favours the line.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from scipy.optimize import nnls

from whyfore.analysis.record import record
from whyfore.common.arrays import FloatArray, IntArray
from whyfore.model.dynamics import Dynamics, Effect, Reading
from whyfore.model.fitted import Fit
from whyfore.model.terms import curve_knots, pieces

LEAST_GAIN = 0.03
_LEAST_T = 2.0
_FOLDS = 6
_FEWEST = 30
_STIFFNESS = 1.0  # as if one observation said that each piece is as steep as the next


@dataclass(frozen=True)
class Scatter:
    """An edge in one region, in its indicators' units.

    The points are the cause, averaged over the edge's delays, and the effect with its other causes and its season at
    their usual levels. `curve` has the columns of `Fit.curve`.
    """

    names: tuple[str, str]
    causes: FloatArray
    effects: FloatArray
    curve: pd.DataFrame


@dataclass(frozen=True)
class _Sample:
    """One row for each of the effect's values, at `steps`; in scores."""

    steps: IntArray
    left: FloatArray  # the effect less its other causes
    pieces: FloatArray  # (rows, pieces): what each piece of the curve would deliver
    cause: FloatArray
    calendar: FloatArray  # (rows, features)
    knots: FloatArray
    memory: FloatArray
    sign: float
    readings: tuple[Reading, Reading]


def suggest_curves(fit: Fit, regions: Sequence[str | None] | None = None) -> pd.DataFrame:
    """Each straight edge between measured concepts, with the `gain`: the share by which a curve cuts the squared error.

    `suggested` marks a gain of 3% or more that holds across the blocks. `region` is where it gains most.
    """
    rows = []
    for edge in fit.graph.edges:
        if edge.curved or edge.fixed:
            continue
        samples = {region: _sample(fit, edge.cause, edge.effect, region) for region in regions or fit.regions}
        errors = {region: _errors(one) for region, one in samples.items() if one and len(one.steps) >= _FEWEST}
        if errors := {region: one / one[0].sum() for region, one in errors.items() if one[0].sum() > 1e-12}:
            straight, curved = np.hstack(list(errors.values()))
            gain, saved = 1 - curved.sum() / straight.sum(), straight - curved
            steady = saved.mean() > _LEAST_T * saved.std(ddof=1) / np.sqrt(len(saved))
            best = min(errors, key=lambda region: errors[region][1].sum())
            rows.append((edge.cause, edge.effect, gain, bool(gain >= LEAST_GAIN and steady), best))
    table = pd.DataFrame(rows, columns=["cause", "effect", "gain", "suggested", "region"]).astype({"suggested": bool})
    return table.sort_values("gain", ascending=False, ignore_index=True)


def scatter(fit: Fit, cause: str, effect: str, region: str | None = None) -> Scatter:
    """With a curved edge's fitted curve, or else the one that the points suggest. An unmeasured end has no points."""
    edge = fit.graph.edge(cause, effect)
    sample = _sample(fit, edge.cause, edge.effect, region)
    if sample is None:
        anchors = (_anchor(fit.model(region), fit.concepts.index(name)) for name in (edge.cause, edge.effect))
        first, second = (one.name if one else name for one, name in zip(anchors, (cause, effect), strict=True))
        return Scatter((first, second), np.zeros(0), np.zeros(0), fit.curve(cause, effect, region))
    across, up = (reading.scale.smooth_values for reading in sample.readings)
    rises = _rises(*_partialled(sample), sample) * sample.sign
    unexplained = sample.left - sample.pieces @ rises
    level = sample.calendar @ np.linalg.lstsq(sample.calendar, unexplained)[0]
    usual, grid = (sample.pieces @ rises).mean(), np.linspace(sample.cause.min(), sample.cause.max(), 41)
    shape = up(pieces(grid, sample.knots) @ rises - usual)
    drawn = pd.DataFrame({"cause": across(grid), "q05": shape, "q50": shape, "q95": shape})
    curve = fit.curve(cause, effect, region) if edge.curved else drawn
    names = sample.readings[0].name, sample.readings[1].name
    return Scatter(names, across(sample.cause), up(sample.left - level - usual), curve)


def _sample(fit: Fit, cause: str, effect: str, region: str | None) -> _Sample | None:
    model = fit.model(region)
    edge, node = model.effect(cause, effect), model.nodes[model.concepts.index(effect)]
    source, target = (_anchor(model, model.concepts.index(name)) for name in (cause, effect))
    if not (source and target and source.seen and target.seen):
        return None
    seen, levels = record(fit, target.name, region), model.levels[0].astype(np.float64)
    knots = curve_knots(levels[edge.source][np.isfinite(levels[edge.source])])
    others = sum((_delivered(one, levels[one.source]) for one in node.effects if one is not edge), 0 * levels[0, :1])
    shares = edge.shapes.T @ edge.shares.mean(axis=1)
    columns = [
        np.nan_to_num(np.broadcast_to(others, levels[0].shape)),
        _lagged(shares, edge.first_lag, levels[edge.source]),
        *node.baseline.features(np.arange(levels.shape[1])),
        *_lagged(shares, edge.first_lag, pieces(levels[edge.source], knots).T),
    ]
    steps = seen.ordinals - fit.timeline.first
    table = _lagged(np.full(seen.width, 1 / seen.width), 0, np.array(columns))[:, steps].T
    kept, count = np.isfinite(table).all(axis=1), len(knots) - 1
    if kept.sum() < 3 or count < 2:
        return None
    table, left = table[kept], target.scale.scores(seen.values[kept]) - table[kept, 0]
    memory = node.memory.mean(axis=1) if seen.spacing == 1 else np.zeros(0)
    stated = fit.graph.edge(cause, effect)
    sign = float((not stated.curved and stated.polarity) or np.sign(edge.strength.mean()))
    return _Sample(
        steps[kept], left, table[:, -count:], table[:, 1], table[:, 2:-count], knots, memory, sign, (source, target)
    )


def _anchor(model: Dynamics, concept: int) -> Reading | None:
    anchor = model.anchors[concept]
    return None if anchor is None else model.nodes[anchor].reading


def _delivered(effect: Effect, levels: FloatArray) -> FloatArray:
    known = np.nan_to_num(levels)
    bent = pieces(known, effect.curve.knots) @ effect.curve.shares.mean(axis=1) if effect.curve else known
    return _lagged(effect.weights().mean(axis=1), effect.first_lag, bent)


def _lagged(weights: FloatArray, first_lag: int, series: FloatArray) -> FloatArray:
    """Σ_l weights_l · series(t − l), along the last axis. An unknown value spoils only the sums that hold it."""
    before = np.full((*series.shape[:-1], first_lag + len(weights) - 1), np.nan)
    windows = sliding_window_view(np.concatenate([before, series], axis=-1), len(weights), axis=-1)
    return np.asarray(windows[..., : series.shape[-1], :] @ weights[::-1])


def _partialled(sample: _Sample) -> tuple[FloatArray, FloatArray]:
    """The pieces and the effect, without the effect's own memory, its season and its trend."""
    table = np.column_stack([sample.left, sample.pieces, sample.calendar])
    laid = np.full((table.shape[1], sample.steps[-1] + 1), np.nan)
    laid[:, sample.steps] = table.T
    fresh = _lagged(np.append(1, -sample.memory), 0, laid)[:, sample.steps].T
    fresh = fresh[np.isfinite(fresh).all(axis=1)]
    moving, calendar = np.hsplit(fresh if 2 * len(fresh) > len(table) else table, [1 + sample.pieces.shape[1]])
    moving = moving - calendar @ np.linalg.lstsq(calendar, moving)[0]
    return moving[:, 1:] * sample.sign, moving[:, 0]


def _rises(design: FloatArray, values: FloatArray, sample: _Sample) -> FloatArray:
    """Each piece's share of the effect, none against the edge's direction."""
    steepness = np.diag(np.ptp(sample.knots) / np.diff(sample.knots))
    penalty = _STIFFNESS * values.std() * np.diff(steepness, axis=0)
    return np.asarray(nnls(np.vstack([design, penalty]), np.append(values, np.zeros(len(penalty))))[0])


def _errors(sample: _Sample) -> FloatArray:
    """The squared error in each block that is left out, for the line and for the curve; shaped (2, blocks)."""
    design, values = _partialled(sample)
    line, errors = design @ np.diff(sample.knots), []
    for block in np.array_split(np.arange(len(values)), _FOLDS):
        rest = np.delete(np.arange(len(values)), block)
        slope = line[rest] @ values[rest] / (line[rest] @ line[rest] + 1e-12)
        guesses = slope * line[block], design[block] @ _rises(design[rest], values[rest], sample)
        errors.append([((values[block] - guess) ** 2).sum() for guess in guesses])
    return np.array(errors).T
