"""Moves that change one row's features and categories, scored by its predictive likelihood."""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from whyfore.common.arrays import IntArray
from whyfore.features.sampler.chance import accepts, chance_on, inner_step, poisson, shuffle_in_use, step, uniform
from whyfore.features.sampler.predictive import Row, flip, move_to, score, score_after
from whyfore.features.sampler.slots import close_if_empty, count_in_use, open_category, open_feature
from whyfore.features.sampler.state import CATEGORIES, FEATURES, Flags, Layers, Rates


class Scratch(NamedTuple):
    """Room to work in."""

    order: IntArray
    carried: IntArray  # s, for each feature of the row in hand
    inhibited: IntArray  # t
    before: Flags  # z before a proposal


def make_scratch(layers: Layers) -> Scratch:
    categories, slots = layers.links.shape
    order, carried, inhibited = (np.zeros(size, np.int64) for size in (max(categories, slots), slots, slots))
    return Scratch(order, carried, inhibited, np.zeros(slots, np.int8))


@step
def redraw_own_features(
    row: Row, layers: Layers, order: IntArray, customers: int, rates: Rates, rng: Generator
) -> None:
    """Update a row that is itself a customer of the buffet: any row of the flat model, or one alone in a cluster."""
    current, own = score(row), 0
    count = shuffle_in_use(layers.carriers, layers.extent[FEATURES], order, rng)
    for place in range(count):
        k = order[place]
        others = layers.carriers[k] - row.on[k]
        if k > 0 and others == 0:
            order[own] = k
            own += 1
        elif k > 0:
            odds = others / (customers - others)
            proposed = score_after(row, k, 1.0 - 2.0 * row.on[k], 0.0)
            if accepts(1.0 / odds if row.on[k] else odds, proposed - current, rng):
                flip(row, k)
                layers.carriers[k] = others + row.on[k]
                current = proposed

    # The features that no other customer has are alike, so only their number is proposed.
    change = poisson(rates.feature_rate / customers, rng) - own
    if change == 0 or count + change > len(layers.carriers):
        return
    if math.log(uniform(rng)) < score_after(row, count - 1, 0.0, change * rates.spread) - current:
        for _ in range(change):
            flip(row, open_feature(layers, len(layers.sizes), 0.0, rng))
        for place in range(-change):
            flip(row, order[place])
            layers.carriers[order[place]] = 0


@step
def choose_cluster(row: Row, layers: Layers, n: int, least: float, rates: Rates, rng: Generator) -> int:
    """Move row n among the clusters by algorithm 8 of Neal (2000), and return the one it joins.

    A cluster of fewer than `least` rows is a candidate only with probability size/least, and its weight is raised to
    match. The step stays exact, and its cost does not grow with the number of clusters.
    """
    own = 0
    while not layers.members[n, own]:
        own += 1
    fresh = own if layers.sizes[own] == 1 else open_category(layers, rates, rng)
    layers.members[n, own] = 0
    layers.sizes[own] -= 1
    chosen, best = own, -math.inf
    for category in range(layers.extent[CATEGORIES]):
        size = layers.sizes[category]
        certain = size > least or category in (own, fresh)
        if certain or (size > 0 and uniform(rng) * least < size):
            weight = rates.category_rate if category == fresh else max(float(size), least)
            move_to(row, layers.links[category])
            raced = score(row) + math.log(weight / -math.log(uniform(rng)))  # the Gumbel-max trick
            if raced > best:
                chosen, best = category, raced
    move_to(row, layers.links[chosen])
    layers.members[n, chosen] = 1
    layers.sizes[chosen] += 1
    close_if_empty(layers, fresh)
    return chosen


@step
def update_cluster_row(
    row: Row, layers: Layers, order: IntArray, n: int, least: float, rates: Rates, rng: Generator
) -> None:
    cluster = choose_cluster(row, layers, n, least, rates, rng)
    if layers.sizes[cluster] == 1:
        redraw_own_features(row, layers, order, count_in_use(layers.sizes, layers.extent[CATEGORIES]), rates, rng)
        for k in range(1, layers.extent[FEATURES]):
            layers.links[cluster, k] = row.on[k]


@step
def update_buffet_row(
    row: Row, layers: Layers, scratch: Scratch, n: int, rows: int, rates: Rates, rng: Generator
) -> None:
    """Join, leave and swap shared categories; open or close one of the row's own; then redraw what may fail."""
    order = scratch.order
    count = shuffle_in_use(layers.sizes, layers.extent[CATEGORIES], order, rng)
    own = 0
    for place in range(count):  # the row's own categories go first
        if layers.sizes[order[place]] == layers.members[n, order[place]]:
            order[own], order[place] = order[place], order[own]
            own += 1

    if uniform(rng) < 0.5:
        category, odds = open_category(layers, rates, rng), rates.category_rate / rows / (own + 1)
    else:
        category, odds = order[0] if own else -1, own * rows / rates.category_rate
    _count_links(layers, scratch, n)
    current = score(row)
    if category >= 0:
        current = _try_toggling(row, layers, scratch, n, category, category, odds, current, rates, rng)
        close_if_empty(layers, category)

    for place in range(own, count):
        category, other = order[place], order[own + int(uniform(rng) * (count - own))]
        odds = _odds_of_toggling(layers, n, category, rows)
        current = _try_toggling(row, layers, scratch, n, category, category, odds, current, rates, rng)
        if layers.members[n, category] != layers.members[n, other]:
            odds = _odds_of_toggling(layers, n, category, rows) * _odds_of_toggling(layers, n, other, rows)
            current = _try_toggling(row, layers, scratch, n, category, other, odds, current, rates, rng)
        if rates.failure > 0.0:
            _try_toggling_alone(row, layers, scratch, n, category, rows, rates, rng)

    if rates.failure > 0.0:
        for place in range(shuffle_in_use(layers.carriers, layers.extent[FEATURES], order, rng)):
            k = order[place]
            if k > 0 and scratch.carried[k] > 0:
                chance = chance_on(scratch.carried[k], scratch.inhibited[k], rates)
                odds = (1.0 - chance) / chance if row.on[k] else chance / (1.0 - chance)
                proposed = score_after(row, k, 1.0 - 2.0 * row.on[k], 0.0)
                if accepts(odds, proposed - current, rng):
                    flip(row, k)
                    current = proposed


@inner_step
def _odds_of_toggling(layers: Layers, n: int, category: int, rows: int) -> float:
    others = layers.sizes[category] - layers.members[n, category]
    return float((rows - others) / others if layers.members[n, category] else others / (rows - others))


@step
def _count_links(layers: Layers, scratch: Scratch, n: int) -> None:
    for k in range(layers.extent[FEATURES]):
        scratch.carried[k] = scratch.inhibited[k] = 0
    for category in range(layers.extent[CATEGORIES]):
        if layers.members[n, category]:
            for k in range(layers.extent[FEATURES]):
                scratch.carried[k] += layers.links[category, k] == 1
                scratch.inhibited[k] += layers.links[category, k] == -1


@inner_step
def _toggle(layers: Layers, scratch: Scratch, n: int, category: int) -> None:
    change = 1 - 2 * layers.members[n, category]
    layers.members[n, category] += change
    layers.sizes[category] += change
    for k in range(layers.extent[FEATURES]):
        scratch.carried[k] += change * (layers.links[category, k] == 1)
        scratch.inhibited[k] += change * (layers.links[category, k] == -1)


@step
def _try_toggling(
    row: Row, layers: Layers, scratch: Scratch, n: int, first: int, second: int, odds: float, current: float,
    rates: Rates, rng: Generator,
) -> float:  # fmt: skip
    """Propose toggling one category or two, with every feature that they touch redrawn. Returns the row's score."""
    _toggle(layers, scratch, n, first)
    if second != first:
        _toggle(layers, scratch, n, second)
    moved = False
    for k in range(1, layers.extent[FEATURES]):
        scratch.before[k] = row.on[k]
        if layers.links[first, k] or layers.links[second, k]:
            chance = chance_on(scratch.carried[k], scratch.inhibited[k], rates)
            if (chance == 1.0 or (chance > 0.0 and uniform(rng) < chance)) != row.on[k]:
                flip(row, k)
                moved = True
    proposed = score(row) if moved else current
    if accepts(odds, proposed - current, rng):
        return proposed
    _toggle(layers, scratch, n, first)
    if second != first:
        _toggle(layers, scratch, n, second)
    move_to(row, scratch.before)
    return current


@inner_step
def _try_toggling_alone(
    row: Row, layers: Layers, scratch: Scratch, n: int, category: int, rows: int, rates: Rates, rng: Generator
) -> None:
    """Propose toggling a category while the row's features stay as they are."""
    odds, change = _odds_of_toggling(layers, n, category, rows), 1 - 2 * layers.members[n, category]
    for k in range(1, layers.extent[FEATURES]):
        link = layers.links[category, k]
        if link != 0:
            carried, inhibited = scratch.carried[k], scratch.inhibited[k]
            before = chance_on(carried, inhibited, rates)
            after = chance_on(carried + change * (link == 1), inhibited + change * (link == -1), rates)
            odds *= after / before if row.on[k] else (1.0 - after) / (1.0 - before)
    if uniform(rng) * (1.0 + odds) < odds:
        _toggle(layers, scratch, n, category)
