"""The limit order of a large network: intervals separate nearly everything, and exact algebra settles small parts.

A part with a larger eigenvalue lies wholly above one with a smaller. Within a part the eigenvector decides, unless
two of its entries are equal. What neither intervals nor algebra can settle stays unresolved.
"""

from functools import lru_cache
from itertools import takewhile

import numpy as np

from whyfore.common.arrays import BoolArray, FloatArray, IntArray
from whyfore.truth.limit import exact
from whyfore.truth.limit.bounds import DECIMAL, LONG_DOUBLE, Interval, Precision, certify
from whyfore.truth.limit.estimate import estimates
from whyfore.truth.limit.local import difference
from whyfore.truth.limit.quotient import SIDES, SOURCES, Quotient, merge
from whyfore.truth.network import Sparse
from whyfore.truth.scores import Order

# Exact algebra takes a part up to this product of its sides, smaller² × larger.
_EXACT_WORK = 2e7
# The links that get a second pass in 80 digits.
DECIMAL_LINKS = 200_000
# The classes of each side that are tried for a local difference.
LOCAL_CLASSES = 20_000


def certified_limit(
    backing: Sparse,
    exact_classes: int = exact.MOST_CLASSES,
    decimal_links: int = DECIMAL_LINKS,
    local_classes: int = LOCAL_CLASSES,
) -> tuple[Order, Order, FloatArray]:
    """The orders of sources and of facts for Mᵀ, and the direction in which the sources' scores settle."""
    quotient, classes = merge(backing)
    sorting = _Sorting(quotient)
    vector = sorting.by_intervals(np.arange(quotient.part_count), LONG_DOUBLE)
    smaller, larger = np.sort(quotient.counts, axis=0)
    small = (smaller <= exact_classes) & (smaller.astype(float) ** 2 * larger <= _EXACT_WORK)
    if len(parts := sorting.hardest_parts(small, decimal_links)):
        sorting.by_intervals(parts, DECIMAL)
    sources, facts = (
        Order(np.append(order.tier, order.tier.max() + 1)[members], np.append(order.unresolved, False)[members])
        for order, members in zip(sorting.by_algebra(small, local_classes), classes, strict=True)
    )
    weighted = quotient.sizes * vector
    scale = quotient.by_part(np.add, weighted) / quotient.by_part(np.add, weighted * vector) * (sorting.band == 0)
    return sources, facts, np.append(vector * scale[quotient.parts[SOURCES]], 0)[classes[SOURCES]]


class _Sorting:
    """What is proven so far: the `band` of each part by its eigenvalue, and each side's tiers, which refine it."""

    def __init__(self, quotient: Quotient) -> None:
        self.quotient = quotient
        self.band = np.zeros(quotient.part_count, dtype=np.int64)
        self.tiers = [np.zeros(len(parts), dtype=np.int64) for parts in quotient.parts]

    def by_intervals(self, parts: IntArray, precision: Precision) -> FloatArray:
        """Split the tiers of `parts`, which are whole bands. Returns the estimated eigenvectors."""
        quotient, kind = self.quotient, object if precision is DECIMAL else float
        radii = np.zeros((2, quotient.part_count), dtype=kind)
        entries = [np.zeros((2, len(tier)), dtype=kind) for tier in self.tiers]
        vector = np.zeros(len(quotient.sizes))
        for estimate in estimates(quotient, parts):
            bounds = certify(estimate, precision)
            radii[:, estimate.parts] = _sortable(bounds.radius)
            vector[quotient.members(estimate.parts, SOURCES)] = estimate.vector
            for side in SIDES:
                entries[side][:, quotient.members(estimate.parts, side)] = _sortable(bounds.entries[side])
        chosen = np.isin(np.arange(quotient.part_count), parts)
        self.band = _separated(self.band, chosen, radii)
        comparable = chosen & ~_shared(self.band)  # entries of different parts have different scales
        for side, part in enumerate(quotient.parts):
            banded = _refined(self.tiers[side], self.band[part])
            self.tiers[side] = _separated(banded, comparable[part], entries[side])
        return vector

    def hardest_parts(self, small: BoolArray, most_links: int) -> IntArray:
        """The parts of bands that are still open and too large for algebra, cheapest bands first."""
        still_open = np.zeros(self.quotient.part_count, dtype=bool)
        for tier, part in zip(self.tiers, self.quotient.parts, strict=True):
            still_open[part[_shared(tier)]] = True
        bands = np.unique(self.band[still_open & ~small])
        links = np.bincount(self.band, self.quotient.link_counts)[bands]
        cheapest = np.argsort(links, kind="stable")
        return np.flatnonzero(np.isin(self.band, bands[cheapest][links[cheapest].cumsum() <= most_links]))

    def by_algebra(self, small: BoolArray, local_classes: int) -> list[Order]:
        """The final orders, with each open tier sorted exactly if its parts are small or it differs only locally."""
        quotient, orders = self.quotient, []
        sequences = lru_cache(None)(lambda part: exact.sequences(*quotient.whole_numbers(part)))
        for side in SIDES:
            tier, part, budget = self.tiers[side], quotient.parts[side], local_classes
            members = np.flatnonzero(_shared(tier))
            members = members[np.argsort(tier[members], kind="stable")]
            within, unresolved = np.zeros_like(tier), np.zeros(len(tier), dtype=bool)
            place = np.arange(len(tier)) - quotient.bounds[side][part]
            for group in np.split(members, np.flatnonzero(np.diff(tier[members])) + 1):
                series = []
                if small[part[group]].all():
                    series = [sequences(part[member])[side][place[member]] for member in group]
                elif len(group) <= budget:
                    budget -= len(group)
                    series = list(
                        takewhile(bool, (difference(quotient, side, int(member), int(group[0])) for member in group))
                    )
                if len(series) == len(group):
                    within[group] = exact.tiers(series)
                else:
                    unresolved[group] = True
            orders.append(Order(_refined(tier, within), unresolved))
        return orders


def _sortable(interval: Interval) -> Interval:
    """Long doubles sort slowly, so they are rounded outwards to doubles."""
    low, high = interval
    if low.dtype == object:
        return interval
    return np.nextafter(low.astype(float), -np.inf), np.nextafter(high.astype(float), np.inf)


def _shared(tier: IntArray) -> BoolArray:
    return np.asarray(np.bincount(tier)[tier] > 1)


def _refined(tier: IntArray, within: IntArray) -> IntArray:
    """Tiers numbered by `tier`, and by `within` where that ties."""
    return np.unique(tier * (within.max() + 1) + within, return_inverse=True)[1] if within.any() else tier


def _separated(tier: IntArray, chosen: BoolArray, intervals: np.ndarray) -> IntArray:
    """Split the chosen tiers wherever a gap lies between their members' intervals (2, members)."""
    members = np.flatnonzero(chosen & _shared(tier))
    low, high = intervals[:, members]
    own = tier[members]
    by_low, by_high = (order[np.argsort(own[order], kind="stable")] for order in map(_descending, (low, high)))
    # If the k highest lower ends all clear every other upper end, then those k members lie above the rest.
    gaps = (low[by_low[:-1]] > high[by_high[1:]]).astype(bool) & (np.diff(own[by_high]) == 0)
    new_tiers = np.bincount(own[by_high[1:]], gaps, tier.max() + 1).astype(np.int64)
    separated = tier + (new_tiers.cumsum() - new_tiers)[tier]
    separated[members[by_high[1:]]] = own[by_high[1:]] + gaps.cumsum()
    return np.asarray(separated)


def _descending(values: np.ndarray) -> IntArray:
    return np.argsort(values)[::-1]  # negating a decimal would round it
