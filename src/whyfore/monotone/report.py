"""What monotonicity alone promises about the error of a classifier on new rows."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from whyfore.common import progress
from whyfore.common.arrays import Seed
from whyfore.monotone.columns import Signs, as_table
from whyfore.monotone.counting import Count, check_settings, count_order
from whyfore.monotone.cuts import best_labels, checked_labels, rademacher_complexity
from whyfore.monotone.density import KernelDensity
from whyfore.monotone.entropy import Entropy, capacity, vc_entropy
from whyfore.monotone.order import MOST_POINTS, order_of
from whyfore.monotone.points import signed_points

_COIN_FLIP = 0.5
_FLIPPED_LABELS = 200_000  # over all draws; the price of sampling falls with their root
_DRAWS_RISK_SHARE = 0.2


@dataclass(frozen=True)
class CapacityReport:
    """`bounds` has a row for each bound: with `confidence`, new error ≤ training error + `gap`, for every monotone
    classifier at once. One that allows a coin flip's error `says_nothing`. Only the `proven` ones need no density."""

    rows: int
    comparable_share: float
    count: Count
    capacity: float
    entropy: Entropy | None  # of twice the rows, if that is within the limit
    rademacher: float
    fewest_errors: int | None  # of any monotone classifier on the labels given
    confidence: float
    bounds: pd.DataFrame
    notes: tuple[str, ...]


def capacity_report(
    points: Any, signs: Signs = 1, labels: Any = None, *, confidence: float = 0.95, effort: float = 1.0, rng: Seed = 0
) -> CapacityReport:
    """How flexible the monotone functions are on `points`, and what that means for error out of sample.

    The bounds assume independent rows, and signs chosen before the 0/1 `labels` were seen.
    """
    check_settings(confidence, effort)
    table, generator = as_table(points), np.random.default_rng(rng)
    values, resolved = signed_points(table, signs)
    rows, order = len(values), order_of(values, resolved)
    truth = None if labels is None else checked_labels(labels, rows)
    draws = int(np.clip(effort * _FLIPPED_LABELS / rows, 4, 200))
    with progress.task("Measuring capacity", 4) as advance:
        count = count_order(order, effort, generator, confidence)
        advance()
        rademacher = rademacher_complexity(order, draws, generator)
        advance()
        density = KernelDensity.of(table)
        most = capacity(density, resolved.tolist(), rng=generator)
        advance()
        entropy = None
        if 2 * rows <= MOST_POINTS:
            samples = int(np.clip(5000 // rows, 2, 8))
            entropy = vc_entropy(
                density, 2 * rows, resolved.tolist(), samples=samples, effort=effort / 10, rng=generator
            )

    errors = None if truth is None else int(np.sum(best_labels(order, truth) != truth))
    bounds = error_bounds(rows, 1 - confidence, count.upper, rademacher, draws, entropy)
    bounds["error_bound"] = np.minimum((errors or 0) / rows + bounds["gap"], 1)
    bounds["says_nothing"] = bounds["error_bound"] >= _COIN_FLIP
    fine = [
        str(name) for name, sign, jitter in zip(table, resolved, density.jitter, strict=True) if jitter and not sign
    ]
    notes = _notes(bounds, fine, count, entropy)
    return CapacityReport(
        rows, order.comparable_share, count, most, entropy, rademacher, errors, confidence, bounds, notes
    )


def error_bounds(
    rows: int, risk: float, log2_count: float, rademacher: float, draws: int, entropy: Entropy | None
) -> pd.DataFrame:
    """The gap of each bound, which fails with probability `risk`.

    Rademacher: R + 3 √(ln(2/δ) / 2n), with R sampled (plus McDiarmid's margin) or at most √(2 ln N / n) (Massart).
    Vapnik and Chervonenkis: √(8 (H(2n) + ln(4/δ)) / n), with H in nats.
    """

    def margin(risk: float) -> float:
        return 3 * math.sqrt(math.log(2 / risk) / (2 * rows))

    sampling = math.sqrt(2 * math.log(1 / (_DRAWS_RISK_SHARE * risk)) / (draws * rows))
    bounds = [
        ("minimum cut", rademacher + sampling + margin((1 - _DRAWS_RISK_SHARE) * risk), True),
        ("counting", math.sqrt(2 * log2_count * math.log(2) / rows) + margin(risk), True),
    ]
    if entropy:
        bounds.append(("VC entropy", math.sqrt(8 * (entropy.bits * math.log(2) + math.log(4 / risk)) / rows), False))
    return pd.DataFrame(bounds, columns=["bound", "gap", "proven"])


def _notes(
    bounds: pd.DataFrame, fine_free_columns: list[str], count: Count, entropy: Entropy | None
) -> tuple[str, ...]:
    notes = []
    if count.width == count.points > 1:
        notes.append("No two points are comparable, so every labelling is monotone and the signs restrict nothing.")
    if fine_free_columns:
        notes.append(
            f"Points are comparable only where their free columns are equal, which is rare in "
            f"{', '.join(fine_free_columns)}. Give each a sign, round it or leave it out."
        )
    if bounds["says_nothing"].all():
        notes.append(
            "Every bound says nothing: each allows the error of a coin flip. A monotone model may still do well, but "
            "only held-out rows can show it. More rows, fewer columns or coarser values tighten the bounds."
        )
    if entropy is None:
        notes.append(f"The VC entropy needs twice as many points as rows, which is past the limit of {MOST_POINTS:,}.")
    return tuple(notes)
