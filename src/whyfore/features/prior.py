"""Draws from the priors, and the number of features that they expect (Doshi-Velez and Ghahramani, 2009, §2-3)."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaln, digamma

from whyfore.common.arrays import BoolArray, FloatArray, IntArray, Seed
from whyfore.common.errors import InputError, LimitError
from whyfore.features.models import CLUSTERS, FLAT, check_count, generator, model_named

_MOST_CELLS = 200_000_000


@dataclass(frozen=True)
class PriorDraw:
    """Which features each row has, and why. The flat model has no categories.

    A feature that some category carries has a column even if, by chance, it is on in no row.
    """

    features: BoolArray  # (rows, features)
    categories: BoolArray  # (rows, categories)
    links: NDArray[np.int8]  # (categories, features): 1 carries, -1 inhibits


def draw_prior(
    model: str,
    rows: int,
    *,
    feature_rate: float = 1.0,
    category_rate: float = 1.0,
    failure: float = 0.1,
    escape: float = 0.05,
    inhibition: float = 0.2,
    link: Callable[..., float] | None = None,
    rng: Seed = None,
) -> PriorDraw:
    """Draw the features of `rows` rows.

    If s of a row's categories carry a feature and t inhibit it, the feature is on with probability (1 − q^s) r^t,
    where q is `failure` (0 unless the model is noisy) and r is `escape`. A category inhibits a feature that it does not
    carry with probability `inhibition` (0 in the other models).

    `link` replaces that probability: `link(s)`, or `link(s, t)` in the inhibition model. It must be 0 where s is 0.
    """
    chosen, random = model_named(model), generator(rng)
    check_count("rows", rows, 1, _MOST_CELLS)
    _check_rates(feature_rate=feature_rate, category_rate=category_rate)
    for name, chance in (("failure", failure), ("escape", escape), ("inhibition", inhibition)):
        if not 0 <= chance <= 1:
            raise InputError(f"{name} is a probability, so it must lie from 0 to 1, not {chance!r}.")

    if chosen.layout == FLAT:
        carried = _buffet(rows, feature_rate, random).astype(np.int64)
        inhibited = np.zeros_like(carried)
        members, links = np.zeros((rows, 0), bool), np.zeros((0, carried.shape[1]), np.int8)
    else:
        members = (_restaurant if chosen.layout == CLUSTERS else _buffet)(rows, category_rate, random)
        carries = _buffet(members.shape[1], feature_rate, random)
        _check_size(rows, carries.shape[1])
        inhibits = ~carries & (random.random(carries.shape) < inhibition * chosen.inhibits)
        carried, inhibited = (members.astype(np.int64) @ linked for linked in (carries, inhibits))
        links = carries.astype(np.int8) - inhibits

    if link is None:
        chances = (1 - float(failure * chosen.noisy) ** carried) * float(escape) ** inhibited
    else:
        most_inhibitors = members.shape[1] if chosen.inhibits else None
        chances = _tabulate(link, carried, most_inhibitors)[carried, inhibited]
    return PriorDraw(random.random(chances.shape) < chances, members, links)


def expected_features(model: str, rows: int, *, feature_rate: float = 1.0, category_rate: float = 1.0) -> float:
    """The expected number of features that `rows` rows' categories carry: αM E[H_L], for L occupied categories.

    H is the harmonic number. L is the number of rows in the flat model, and grows like its logarithm in the others.
    Where links can fail or inhibit, some of these features may be on in no row.
    """
    from scipy.integrate import quad

    layout = model_named(model).layout
    check_count("rows", rows, 1, math.inf)
    _check_rates(feature_rate=feature_rate, category_rate=category_rate)
    if layout == FLAT:
        return feature_rate * harmonic(rows)

    def log_generating(x: float) -> float:
        if layout == CLUSTERS:
            return float(betaln(category_rate, float(rows)) - betaln(category_rate * x, float(rows)))
        return category_rate * harmonic(rows) * (x - 1)

    # H_L is the integral of (1 − x^L)/(1 − x) over (0, 1), so its mean needs only E[x^L].
    return feature_rate * float(quad(lambda x: -math.expm1(log_generating(x)) / (1 - x), 0, 1, limit=200)[0])


def harmonic(count: int) -> float:
    """1 + 1/2 + ... + 1/count."""
    return float(digamma(count + 1.0) + np.euler_gamma) if count else 0.0


def _buffet(rows: int, rate: float, rng: np.random.Generator) -> BoolArray:
    """The Indian buffet process. Row i opens Poisson(rate/i) columns, and later rows take each at a Beta(1, i) rate."""
    place = np.arange(1, rows + 1)
    opened = rng.poisson(rate / place)
    _check_size(rows, int(opened.sum()))
    first = np.repeat(place, opened)
    taken = rng.random((rows, len(first))) < rng.beta(1, first)
    return np.asarray((place[:, None] == first) | (taken & (place[:, None] > first)))


def _restaurant(rows: int, rate: float, rng: np.random.Generator) -> BoolArray:
    """The Chinese restaurant process. The first unseated row opens a table, which a Beta(1, rate) share join."""
    table, waiting, opened = np.empty(rows, np.int64), np.arange(rows), 0
    while len(waiting):
        table[waiting] = opened
        waiting = waiting[1:][rng.random(len(waiting) - 1) >= rng.beta(1, rate)]
        opened += 1
        _check_size(rows, opened)
    return np.asarray(table[:, None] == np.arange(opened))


def _tabulate(link: Callable[..., float], carried: IntArray, most_inhibitors: int | None) -> FloatArray:
    """A user's link at every count that can occur, indexed by (carriers, inhibitors)."""
    table = np.empty((carried.max(initial=1) + 1, 1 if most_inhibitors is None else max(most_inhibitors, 1) + 1))
    for s, t in np.ndindex(table.shape):
        counts = (s,) if most_inhibitors is None else (s, t)
        table[s, t] = chance = link(*counts)
        call = f"link({', '.join(map(str, counts))}) is {chance}"
        if s == 0 and chance != 0:
            raise InputError(
                f"{call}, but a link must be 0 where no category carries the feature. "
                "Otherwise every row would have infinitely many features."
            )
        if not 0 <= chance <= 1:
            raise InputError(f"{call}, but a link must give a probability from 0 to 1.")
    return table


def _check_rates(**rates: float) -> None:
    for name, rate in rates.items():
        if not 0 < rate <= 1e6:
            raise InputError(f"{name} must be above 0 and at most 1,000,000, not {rate!r}.")


def _check_size(rows: int, columns: int) -> None:
    if rows * columns > _MOST_CELLS:
        raise LimitError(f"This draw would have over {_MOST_CELLS:,} cells. Ask for fewer rows or a lower rate.")
