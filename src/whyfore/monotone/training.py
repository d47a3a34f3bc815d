"""Training an ensemble of monotonic networks, whose members double as the folds that choose its penalties."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice

import numpy as np

from whyfore.common.arrays import FloatArray, IntArray
from whyfore.common.executors import run_jobs
from whyfore.monotone.descent import descend
from whyfore.monotone.design import TRIALS_A_SITE, Design, Rows, distinct_rows, in_blocks
from whyfore.monotone.model import Shape
from whyfore.monotone.network import Network
from whyfore.monotone.objective import LOGISTIC, PINBALL, SQUARED, Singles, misfit

_FIRST_STRENGTHS = np.array([30.0, 80.0])  # on the planes' disagreement, and on the ramps: close to a linear model
_EASING = 4.0
_GAIN, _TIE = 0.5, 3.0  # in held-out log likelihood
_MOST_TURNS = 20
_SEARCH_STEPS, _FINAL_STEPS = 40, 120
_FIRST_NOISE, _LATER_NOISE = 0.3, 0.15
_FEWEST_FOLDS = 5
_MOST_SEARCH_ROWS = 20_000  # a penalty is a prior, so the best one changes little with more rows
_FARTHEST_TARGET = 1000.0  # in units of its spread; beyond, one row would use up single precision
_CELLS_FOR_THREADS = 50_000
_SMOOTH_TAU = (0.05, 2.7)
_HARDENING_TAU = (0.2, 0.03, 0.003)  # straight to the hard form, planes that are nowhere active would never learn


@dataclass(frozen=True)
class _Trial:
    strengths: FloatArray
    members: FloatArray  # (members, parameters)
    cost: float = np.inf  # minus the held-out log likelihood, up to a constant
    rounding: float = 0.3  # of the pinball loss's corner; it follows the size of the residuals
    shortfall: float = 0.0  # how far below its level the quantile lies on held-out rows


class _Trainer:
    """Improves the members of an ensemble on some rows."""

    def __init__(self, design: Design, rows: Rows, loss: int, level: float, bounds: FloatArray) -> None:
        self.design, self.rows, self.bounds = design, rows, bounds
        self.problem = design.problem(rows, loss, level)

    def improve(self, trial: _Trial, weights: Sequence[Singles], steps: int) -> _Trial:
        members = np.clip(trial.members, *self.bounds)
        diagonal = self.design.inverse_curvatures(self.rows.weights.sum(), self.problem.loss, trial.strengths)
        problem = self.problem._replace(rounding=trial.rounding)

        def work(m: int) -> None:
            descend(members[m], self.bounds, diagonal, problem, weights[m], trial.strengths, steps)

        if problem.inputs.size < _CELLS_FOR_THREADS:
            for m in range(len(members)):
                work(m)
        else:
            run_jobs(work, range(len(members)), "Training networks")
        return replace(trial, members=members)

    def judge(self, trial: _Trial, unseen: Sequence[Singles]) -> _Trial:
        """Score each member on the rows of its own fold."""
        problem, scores = self.problem._replace(rounding=1e-6), np.empty_like(self.problem.target)
        loss, gradient, residuals = 1e-12, np.empty(self.design.size), []
        for member, weights in zip(trial.members, unseen, strict=True):
            loss += misfit(member, problem, weights, gradient, scores)
            if problem.loss == PINBALL:
                residuals.append((problem.target - scores - member[-2])[weights > 0])
        if problem.loss == LOGISTIC:
            # The boundaries of one row are far from independent, so their sum overstates the evidence.
            return replace(trial, cost=loss / np.sqrt(problem.offsets))
        evidence = self.rows.weights.sum() * np.log(loss)
        if problem.loss == SQUARED:
            return replace(trial, cost=evidence / 2)
        misses, mass = np.concatenate(residuals).astype(float), np.concatenate([w[w > 0] for w in unseen]).astype(float)
        spread = np.abs(misses - np.median(misses))
        typical = max(1.5 * float(np.median(spread)), 0.1 * float(spread.mean()), 1e-4)
        return replace(
            trial,
            cost=2 * problem.level * (1 - problem.level) * evidence,
            rounding=float(typical * mass.sum() ** -0.2),
            shortfall=_quantile(misses, problem.level, mass),
        )

    def shaken(self, members: FloatArray, noise: float, rng: np.random.Generator) -> FloatArray:
        """Planes that a strong penalty has made equal sit on a saddle, and must be parted before they can bend."""
        design, members = self.design, members.copy()
        spread = noise * np.r_[np.full(design.width - 1, np.sqrt(8 / (design.width - 1))), 2]
        planes = members[:, : design.first_ramp]
        planes += (rng.normal(size=(planes.size // design.width, design.width)) * spread).reshape(planes.shape)
        np.abs(planes, out=planes, where=self.bounds[0, : design.first_ramp] == 0)
        return members

    def search(self, first: _Trial, rng: np.random.Generator) -> _Trial:
        """Ease the two penalties in turn, from warm starts, for as long as the held-out rows gain."""
        shares = _fold_shares(self.rows, len(first.members), rng)
        seen = [in_blocks(self.rows.weights * (1 - share)) for share in shares]
        unseen = [in_blocks(self.rows.weights * share) for share in shares]
        best = current = self.judge(self.improve(first, seen, _SEARCH_STEPS), unseen)
        worth_easing = {0, 1}
        for which in islice(cycle((0, 1)), _MOST_TURNS):
            if which not in worth_easing:
                continue
            strengths = current.strengths / np.where(np.arange(2) == which, _EASING, 1)
            members = self.shaken(current.members, _LATER_NOISE, rng) if which == 0 else current.members
            trial = self.improve(replace(current, strengths=strengths, members=members), seen, _SEARCH_STEPS)
            trial = self.judge(trial, unseen)
            if trial.cost < best.cost - _GAIN:
                best, current, worth_easing = trial, trial, {0, 1}
            elif which == 0 and trial.cost < best.cost + _TIE:
                current = trial  # planes stay equal until their penalty falls below a threshold, so a tie is no verdict
            else:
                worth_easing.remove(which)
        return best


def _fold_shares(rows: Rows, count: int, rng: np.random.Generator) -> FloatArray:
    """The share of each row that each fold holds out, shape (count, rows).

    Repeated trials are dealt out singly. Otherwise rows with equal inputs stay together, lest a copy pass for a
    prediction, and the folds get like targets.
    """
    _, first, site = np.unique(rows.site, return_index=True, return_inverse=True)
    if rows.counts.sum() >= TRIALS_A_SITE * len(first):
        return np.asarray(rng.multinomial(rows.counts, np.full(count, 1 / count)).T / rows.counts)
    fold = np.empty(len(first), np.int64)
    deals = rng.permuted(np.tile(np.arange(count), (-(-len(first) // count), 1)), axis=1)
    fold[np.lexsort((rng.random(len(first)), rows.target[first]))] = deals.ravel()[: len(first)]
    return np.equal.outer(np.arange(count), fold[site]).astype(float)


def _quantile(values: FloatArray, level: float, weights: FloatArray) -> float:
    return float(np.quantile(values, level, weights=weights, method="inverted_cdf"))


def _centre_and_scale(rows: Rows, loss: int, level: float) -> tuple[float, float]:
    if loss == LOGISTIC:
        return 0.0, 1.0
    if not (span := np.ptp(rows.target)):
        return rows.target[0], 0.0
    if loss == PINBALL:  # a wild value must not set the scale, since it does not move a quantile
        low, middle, high, centre = (_quantile(rows.target, q, rows.weights) for q in (0.05, 0.5, 0.95, level))
        tame = np.clip(rows.target, low, high) if low < high else rows.target
        return centre, np.average(np.abs(tame - middle), weights=rows.weights)
    centre = np.average(rows.target, weights=rows.weights)
    return centre, span * np.sqrt(np.average(((rows.target - centre) / span) ** 2, weights=rows.weights))


def train(
    inputs: FloatArray,
    target: FloatArray,
    weights: FloatArray,
    signs: IntArray,
    shape: Shape,
    rng: np.random.Generator,
    *,
    classes: int = 0,
    level: float | None = None,
) -> Network:
    """Fit the mean, the quantile at `level`, or the log odds of passing each boundary between `classes` (0, 1, ...)."""
    loss = LOGISTIC if classes else SQUARED if level is None else PINBALL
    level = 0.5 if level is None else level
    rows = distinct_rows(inputs * np.where(signs < 0, -1, 1), target, weights)
    centre, scale = _centre_and_scale(rows, loss, level)
    rows = rows._replace(target=np.clip((rows.target - centre) / (scale or 1), -_FARTHEST_TARGET, _FARTHEST_TARGET))
    design = Design(rows, signs, shape.groups, shape.planes, shape.ramps, max(classes - 1, 1))
    taus = [_SMOOTH_TAU] if shape.smooth else [(tau, tau) for tau in _HARDENING_TAU]
    whole = sample = _Trainer(design, rows, loss, level, design.bounds(*taus[0]))
    if len(rows.target) > _MOST_SEARCH_ROWS:
        chosen = np.sort(rng.choice(len(rows.target), _MOST_SEARCH_ROWS, replace=False))
        sample = _Trainer(design, rows.take(chosen), loss, level, whole.bounds)

    members = np.zeros((max(shape.members, _FEWEST_FOLDS), design.size))
    for boundary in range(classes - 1):
        above = np.average(rows.target > boundary, weights=rows.weights).clip(1e-6, 1 - 1e-6)
        members[:, design.first_offset + boundary] = np.log(above / (1 - above))
    strengths = _FIRST_STRENGTHS * (1.0 if loss == SQUARED else 0.3)
    best = sample.search(_Trial(strengths, whole.shaken(members, _FIRST_NOISE, rng)), rng)

    best = replace(best, members=best.members[: shape.members])
    for tau in taus:
        whole.bounds = design.bounds(*tau)
        best = whole.improve(best, [in_blocks(rows.weights)] * shape.members, _FINAL_STEPS)
    return design.network(best.members, shape.smooth, centre + scale * best.shortfall, scale)
