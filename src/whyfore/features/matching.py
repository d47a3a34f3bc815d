"""Following features, or categories, from draw to draw. Their labels mean nothing, so they are matched by likeness."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from whyfore.common.arrays import BoolArray, FloatArray, IntArray

_LEAST_LIKENESS = 0.6
_MOST_COMPARED_ROWS = 2_000

# For (chain, draw): which rows have each item (rows, items), and what each item does (items, width).
Items = Callable[[int, int], tuple[BoolArray, FloatArray]]


@dataclass(frozen=True)
class Tracks:
    """The items that persist in the reference chain, the commonest first, as all the chains see them."""

    presence: FloatArray  # (rows, items) the share of matched draws in which the row has the item
    profiles: FloatArray  # (chains, draws, items, width), NaN where a draw has no match
    places: IntArray  # (chains, draws, items) the item's place in the draw, or -1 if it is absent or complemented

    @property
    def support(self) -> FloatArray:
        """The share of each chain's draws that hold each item, shaped (chains, items)."""
        return np.asarray((~np.isnan(self.profiles[..., 0])).mean(axis=1))


def typical_chain(items: Items, chains: int) -> int:
    """The chain whose last draw is most like the others'."""
    lasts = [items(chain, -1) for chain in range(chains)]
    totals = []
    for presence, profiles in lasts:
        shares = presence.mean(axis=0)
        matches = (_pair(_signature(presence, profiles), _signature(*other), True)[0] for other in lasts)
        totals.append(sum(shares[found].sum() for found in matches) / max(shares.sum(), 1e-9))
    return int(np.argmax(totals))


def track(items: Items, chains: int, draws: int, reference: int, complements: bool) -> Tracks:
    """Average the reference chain's items, keep those in half of its draws and two rows, and find them everywhere.

    With `complements`, an item also matches one that has the other rows and the opposite profile.
    """
    own = _follow(items, [reference], draws, *items(reference, -1), complements)
    users = own.presence.sum(axis=0)
    kept = (own.support[0] >= 0.5) & (users >= 1.5) & (users <= len(own.presence) - 0.5 * complements)
    profiles = np.nanmean(own.profiles[0][:, kept], axis=0)
    found = _follow(items, list(range(chains)), draws, own.presence[:, kept], profiles, complements)
    order = np.argsort(-found.presence.sum(axis=0), kind="stable")
    order = order[found.support.max(axis=0)[order] > 0]
    return Tracks(found.presence[:, order], found.profiles[:, :, order], found.places[:, :, order])


def _follow(
    items: Items, chains: list[int], draws: int, presence: BoolArray | FloatArray, profiles: FloatArray,
    complements: bool,
) -> Tracks:  # fmt: skip
    wanted, totals = _signature(presence, profiles), np.zeros(presence.shape[::-1], np.int32)
    seen = np.full((len(chains), draws, *profiles.shape), np.nan)
    places = np.full(seen.shape[:3], -1)
    for turn, draw in np.ndindex(len(chains), draws):
        has, does = items(chains[turn], draw)
        ours, theirs, flipped = _pair(wanted, _signature(has, does), complements)
        totals[ours] += has.T[theirs] ^ flipped[:, None]
        seen[turn, draw, ours] = does[theirs] * np.where(flipped, -1, 1)[:, None]
        places[turn, draw, ours] = np.where(flipped, -1, theirs)
    return Tracks(totals.T / (~np.isnan(seen[..., 0])).sum(axis=(0, 1)).clip(min=1), seen, places)


def _signature(presence: BoolArray | FloatArray, profiles: FloatArray) -> FloatArray:
    """Vectors whose dot product is the mean of the rows' correlation and the profiles' cosine."""
    rows = presence[:: -(-len(presence) // _MOST_COMPARED_ROWS)].T.astype(np.float64)
    parts = (rows - (1 - 1e-6) * rows.mean(axis=1, keepdims=True), profiles)  # so that "all rows" matches itself
    return np.hstack([part / np.linalg.norm(part, axis=1, keepdims=True).clip(min=1e-300) / 2**0.5 for part in parts])


def _pair(ours: FloatArray, theirs: FloatArray, complements: bool) -> tuple[IntArray, IntArray, BoolArray]:
    signed = ours @ theirs.T
    likeness = np.abs(signed) if complements else signed
    first, second = linear_sum_assignment(np.where(likeness >= _LEAST_LIKENESS, likeness, 0), maximize=True)
    close = likeness[first, second] >= _LEAST_LIKENESS
    return first[close], second[close], signed[first[close], second[close]] < 0
