"""From training rows to what the objective works on, and from its parameter vectors back to a network."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from whyfore.common.arrays import FloatArray, IntArray
from whyfore.monotone.network import Network, Polyline
from whyfore.monotone.objective import BIAS_SHARE, LOGISTIC, TAU_SHARE, Problem, Singles
from whyfore.monotone.ramps import quantile_knots

_BLOCK, _LANES = 512, 32
_MOST_RANK_SHARE = 0.75
TRIALS_A_SITE, _FEW_SITES = 5, 20


class Rows(NamedTuple):
    """Distinct rows, sorted. Rows with equal inputs share a `site`."""

    inputs: FloatArray
    target: FloatArray
    weights: FloatArray  # they add up to the sum of the counts
    counts: IntArray  # how many independent observations each stands for
    site: IntArray

    def take(self, chosen: IntArray) -> Rows:
        return Rows(*(part[chosen] for part in self))  # type: ignore[arg-type]


def distinct_rows(inputs: FloatArray, target: FloatArray, weights: FloatArray) -> Rows:
    """Merge repeats, so that the fit does not depend on the rows' order, and a copied row is no new evidence.

    The exception is a table of trials repeated at set inputs (doses, ratings), where every repeat counts.
    """
    order = np.lexsort((target, *inputs.T))
    inputs, target, weights = inputs[order], target[order], weights[order]
    new_site = np.r_[True, (inputs[1:] != inputs[:-1]).any(axis=1)]
    first = np.flatnonzero(new_site | np.r_[True, target[1:] != target[:-1]])
    merged, sites = np.add.reduceat(weights, first), new_site.sum()
    outcomes_vary = len(first) >= 1.5 * sites
    tallies = outcomes_vary and len(first) == len(target) and (weights % 1 == 0).all() and merged.max() < 1e9
    counts = merged.astype(np.int64) if tallies else np.diff(first, append=len(target))
    if counts.sum() < TRIALS_A_SITE * sites or not (outcomes_vary or sites <= _FEW_SITES):
        counts = np.ones_like(counts)
    # Rounding keeps the last bits of a sum from steering the search.
    merged = (merged / merged.mean() * counts.mean()).astype(np.float32).astype(float)
    return Rows(np.asfortranarray(inputs[first]), target[first], merged, counts, np.cumsum(new_site)[first] - 1)


def in_blocks(values: FloatArray) -> Singles:
    """(rows, ...) as (blocks, ..., rows in a block), padded with zeros."""
    blocks = -(-len(values) // _BLOCK)
    size = -(-len(values) // (blocks * _LANES)) * _LANES
    padded = np.zeros((blocks * size, *values.shape[1:]), np.float32)
    padded[: len(values)] = values
    return np.ascontiguousarray(np.moveaxis(padded.reshape(blocks, size, *values.shape[1:]), 1, -1))


@dataclass(frozen=True)
class _Scaling:
    """How one column is standardised: for the network (`warp`), and for its straight line (`plain`)."""

    warp: Polyline
    plain: Polyline
    ramp_means: FloatArray

    @classmethod
    def of(cls, column: FloatArray, weights: FloatArray, intervals: int) -> _Scaling:
        knots = quantile_knots(column, intervals, weights)
        if len(knots) == 1:
            flat = Polyline(knots, np.zeros(1), np.zeros(2))
            return cls(flat, flat, np.zeros(0))
        steps, span = np.arange(len(knots), dtype=float), knots[-1] - knots[0]
        position = np.interp(column, knots, steps)
        rank_mean, rank_sd = _moments(position)
        mean, sd = _moments(unit := (column - knots[0]) / span)
        plain, ranks = ((knots - knots[0]) / span - mean) / sd, (steps - rank_mean) / rank_sd
        # The less a column looks like its ranks (skew, outliers), the further it is moved towards them.
        agreement = float(np.mean((unit - mean) * (position - rank_mean))) / (sd * rank_sd)
        share = float(np.clip(3 * (1 - agreement**2), 0, _MOST_RANK_SHARE))
        warped = share * ranks + (1 - share) * plain
        warped /= np.sqrt(1 - 2 * share * (1 - share) * (1 - agreement))
        tails = np.minimum(np.diff(warped)[[0, -1]] / np.diff(knots)[[0, -1]], (warped[-1] - warped[0]) / span)
        interval = np.minimum(position.astype(int), len(knots) - 2)
        passed = len(column) - np.cumsum(np.bincount(interval, minlength=len(knots) - 1))
        ramp_means = (passed + np.bincount(interval, position - interval, len(knots) - 1)) / len(column)
        line = Polyline(knots, plain, np.full(2, 1 / (sd * span)))
        return cls(Polyline(knots, warped, tails), line, ramp_means if len(knots) > 2 else np.zeros(0))


def _moments(values: FloatArray) -> tuple[float, float]:
    mean = values.sum() / len(values)
    return mean, np.sqrt(np.square(values - mean).sum() / len(values))


class Design:
    """The layout of the parameter vector for some rows, whose decreasing columns are already negated."""

    def __init__(self, rows: Rows, signs: IntArray, groups: int, planes: int, ramps: int, offsets: int) -> None:
        self.signs, self.groups, self.planes, self.offsets = signs, groups, planes, offsets
        self.width = len(signs) + 1
        self.scalings = [_Scaling.of(column, rows.weights, max(ramps, 1)) for column in rows.inputs.T]
        self.ramped = [i for i, scaling in enumerate(self.scalings) if len(scaling.ramp_means)]
        owners, shapes = [], [np.zeros((0, 3))]
        for i in self.ramped:
            edges, means = self.scalings[i].warp.values, self.scalings[i].ramp_means
            owners += [i] * len(means)
            shapes.append(np.column_stack([edges[:-1], 1 / np.diff(edges), means]))
        for i in self.ramped:
            low, high = self.scalings[i].plain.values[[0, -1]]
            shapes.append(np.array([[low, 1 / (high - low), -low / (high - low)]]))
        self.ramp_shape = np.concatenate(shapes)
        self.ramp_owner = np.array(owners + self.ramped, np.int64)
        self.ramp_column = np.array([*owners, *range(self.width, self.width + len(self.ramped))], np.int64)
        self.first_ramp = groups * planes * self.width
        self.first_line = self.first_ramp + len(owners)
        self.first_offset = self.first_line + len(self.ramped)
        self.size = self.first_offset + offsets + 1

    def problem(self, rows: Rows, loss: int, level: float) -> Problem:
        inputs = np.ones((len(rows.inputs), self.width + len(self.ramped)), np.float32, order="F")
        lines = [(i, self.scalings[i].plain, self.width + k) for k, i in enumerate(self.ramped)]
        for i, line, place in [(i, scaling.warp, i) for i, scaling in enumerate(self.scalings)] + lines:
            inputs[:, place] = np.interp(rows.inputs[:, i], line.knots, line.values)
        data = in_blocks(inputs), in_blocks(rows.target), self.ramp_column, self.ramp_shape.astype(np.float32)  # type: ignore[arg-type]
        return Problem(*data, self.width, self.groups, self.planes, self.offsets, loss, level, 0.3)

    def bounds(self, least_tau: float, most_tau: float) -> FloatArray:
        signed = np.r_[np.tile(np.r_[self.signs, 0], self.groups * self.planes), self.signs[self.ramp_owner]] != 0
        lower = np.r_[np.where(signed, 0, -np.inf), np.full(self.offsets, -np.inf), np.log(least_tau)]
        return np.array([lower, np.r_[np.full(self.size - 1, np.inf), np.log(most_tau)]])

    def inverse_curvatures(self, weight: float, loss: int, strengths: FloatArray) -> FloatArray:
        """A guess at the inverse Hessian's diagonal, for rows of total `weight`."""
        data = weight * (0.2 * self.offsets if loss == LOGISTIC else 1)
        curvatures, plane = np.full(self.size, data / self.offsets), data / (2 * self.groups * self.planes)
        curvatures[: self.first_ramp] = plane + strengths[0]
        curvatures[self.width - 1 : self.first_ramp : self.width] = plane + BIAS_SHARE * strengths[0]
        curvatures[self.first_ramp : self.first_line] = 0.3 * data + 2.5 * strengths[1]
        lines = self.ramp_shape[self.first_line - self.first_ramp :, 1]
        curvatures[self.first_line : self.first_offset] = data * lines**2
        curvatures[-1] = 0.1 * data + TAU_SHARE * strengths[0]
        return np.asarray(1 / curvatures)

    def network(self, members: FloatArray, smooth: bool, centre: float, scale: float) -> Network:
        """The mean of `members` (members, parameters), as centre + scale · score. Their ramps merge into one curve."""
        mean = members.mean(axis=0) * scale
        heights, curves = mean[self.first_ramp : self.first_offset], []
        for i, scaling in enumerate(self.scalings):
            plain, own = scaling.plain, heights[self.ramp_owner == i]
            if not len(own):
                curves.append(Polyline(plain.knots[:1], np.zeros(1), np.zeros(2)))
                continue
            slope = own[-1] / (plain.values[-1] - plain.values[0])
            values = np.r_[0, np.cumsum(own[:-1])] - own[:-1] @ scaling.ramp_means + slope * plain.values
            curves.append(Polyline(plain.knots, values, slope * plain.tails))
        return Network(
            self.signs,
            tuple(scaling.warp for scaling in self.scalings),
            tuple(curves),
            members[:, : self.first_ramp].reshape(len(members), self.groups, self.planes, self.width) * scale,
            np.exp(members[:, -1]) * scale * smooth,
            np.sort(mean[self.first_offset : -1])[::-1] + centre,
        )
