"""Moves that change what the categories carry and inhibit. The weights are explicit here."""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from whyfore.common.arrays import FloatArray, IntArray, kernel
from whyfore.features.sampler.chance import chance_on, normal, shuffle_in_use, step, uniform
from whyfore.features.sampler.slots import close_feature, free_slot, open_feature
from whyfore.features.sampler.state import CATEGORIES, FEATURES, Layers, Rates

# Tries of a carrying link that failed or worked, and tries of an inhibitor that the feature escaped or did not.
FAILED, WORKED, ESCAPED, BLOCKED = range(4)


class Fit(NamedTuple):
    """The table against the present weights."""

    residuals: FloatArray  # (rows, columns)
    precision: FloatArray  # (rows, columns) 1/v, or 0 if missing
    weights: FloatArray
    noise: FloatArray


class Roster(NamedTuple):
    """Each category's rows, and room to work on one feature across all rows."""

    starts: IntArray
    rows: IntArray  # category l has rows[starts[l]:starts[l + 1]]
    carried: IntArray  # s, for each row
    inhibited: IntArray  # t
    gains: FloatArray  # each row's log likelihood with the feature on, less that with it off
    sums: FloatArray  # (2, columns)


def make_roster(layers: Layers, columns: int) -> Roster:
    count = len(layers.present)
    starts = np.zeros(len(layers.sizes) + 1, np.int64)
    layers.sizes.cumsum(out=starts[1:])
    rows = np.flatnonzero(layers.members[:, : layers.extent[CATEGORIES]].T != 0) % count
    return Roster(
        starts, rows, np.zeros(count, np.int64), np.zeros(count, np.int64), np.zeros(count), np.zeros((2, columns))
    )


@kernel
def update_links(
    layers: Layers, fit: Fit, roster: Roster, rates: Rates, features: IntArray, categories: IntArray,
    tries: FloatArray, rng: Generator,
) -> None:  # fmt: skip
    """Redraw every link, propose a birth or death of one feature in each category, and count the links' `tries`.

    `features` and `categories` are room for a random order of each.
    """
    count = shuffle_in_use(layers.sizes, layers.extent[CATEGORIES], categories, rng)
    for place in range(shuffle_in_use(layers.carriers, layers.extent[FEATURES], features, rng)):
        k = features[place]
        if k > 0:
            _count_links(layers, roster, k)
            _weigh_rows(layers, fit, roster, k)
            for turn in range(count):
                _redraw_link(layers, fit, roster, categories[turn], k, count, rates, rng)
    for turn in range(count):
        _birth_or_death(layers, fit, roster, categories[turn], rates.feature_rate / count, rates, rng)
    if rates.failure > 0.0:
        for k in range(1, layers.extent[FEATURES]):
            _count_links(layers, roster, k)
            for n in range(len(roster.carried)):
                _replay_tries(layers.present[n, k], roster.carried[n], roster.inhibited[n], rates, tries, rng)


@step
def _count_links(layers: Layers, roster: Roster, k: int) -> None:
    for n in range(len(roster.carried)):
        roster.carried[n] = roster.inhibited[n] = 0
    for category in range(layers.extent[CATEGORIES]):
        link = layers.links[category, k]
        if link != 0:
            for place in range(roster.starts[category], roster.starts[category + 1]):
                roster.carried[roster.rows[place]] += link == 1
                roster.inhibited[roster.rows[place]] += link == -1


@step
def _weigh_rows(layers: Layers, fit: Fit, roster: Roster, k: int) -> None:
    for n in range(len(roster.gains)):
        half, gain = layers.present[n, k] - 0.5, 0.0
        for d in range(len(fit.noise)):
            gain += fit.precision[n, d] * fit.weights[k, d] * (fit.residuals[n, d] + half * fit.weights[k, d])
        roster.gains[n] = gain


@step
def _shift(fit: Fit, n: int, k: int, change: float) -> None:
    for d in range(len(fit.noise)):
        fit.residuals[n, d] -= change * fit.weights[k, d]


@step
def _log_mixture(chance: float, gain: float, damped: float) -> float:
    """log(1 − p + p exp(gain)), where `damped` is exp(−|gain|)."""
    if chance == 0.0 or chance == 1.0:
        return chance * gain
    if gain > 0.0:
        return gain + math.log(chance + (1.0 - chance) * damped)
    return math.log(1.0 - chance + chance * damped)


@step
def _redraw_link(
    layers: Layers, fit: Fit, roster: Roster, category: int, k: int, customers: int, rates: Rates, rng: Generator
) -> None:
    """Gibbs-sample one link with its members' features summed out, which lets it move even when links never fail."""
    old = layers.links[category, k]
    others = layers.carriers[k] - (old == 1)
    if others == 0:
        return
    share = others / customers
    carries, ignores = math.log(share), math.log((1.0 - share) * (1.0 - rates.inhibition))
    inhibits = math.log((1.0 - share) * rates.inhibition)
    for place in range(roster.starts[category], roster.starts[category + 1]):
        n = roster.rows[place]
        carried, inhibited, gain = roster.carried[n] - (old == 1), roster.inhibited[n] - (old == -1), roster.gains[n]
        damped = math.exp(-abs(gain)) if rates.failure > 0.0 else 0.0
        carries += _log_mixture(chance_on(carried + 1, inhibited, rates), gain, damped)
        ignores += _log_mixture(chance_on(carried, inhibited, rates), gain, damped)
        if rates.inhibition > 0.0:
            inhibits += _log_mixture(chance_on(carried, inhibited + 1, rates), gain, damped)
    best = max(carries, ignores, inhibits)
    carries, ignores, inhibits = math.exp(carries - best), math.exp(ignores - best), math.exp(inhibits - best)
    drawn = uniform(rng) * (carries + ignores + inhibits)
    new = 1 if drawn < carries else 0 if drawn <= carries + ignores else -1
    if new == old:  # the features stay too: they already follow their distribution given this link
        return

    layers.links[category, k] = new
    layers.carriers[k] = others + (new == 1)
    for place in range(roster.starts[category], roster.starts[category + 1]):
        n = roster.rows[place]
        roster.carried[n] += int(new == 1) - int(old == 1)
        roster.inhibited[n] += int(new == -1) - int(old == -1)
        chance = chance_on(roster.carried[n], roster.inhibited[n], rates)
        on = chance == 1.0 or uniform(rng) * (chance + (1.0 - chance) * math.exp(-roster.gains[n])) < chance
        if on != layers.present[n, k]:
            layers.present[n, k] = on
            _shift(fit, n, k, 1.0 if on else -1.0)


@step
def _birth_or_death(
    layers: Layers, fit: Fit, roster: Roster, category: int, rate: float, rates: Rates, rng: Generator
) -> None:
    """Propose one more, or one fewer, of the features that only this category carries, a Poisson number."""
    own, k = 0, 0
    for slot in range(1, layers.extent[FEATURES]):
        if layers.carriers[slot] == 1 and layers.links[category, slot] == 1:
            own += 1
            if uniform(rng) * own < 1.0:
                k = slot
    members = roster.rows[roster.starts[category] : roster.starts[category + 1]]
    birth = uniform(rng) < 0.5
    if free_slot(layers.carriers) < 0 if birth else own == 0:
        return
    if birth:
        k = open_feature(layers, category, rates.inhibition, rng)
        _count_links(layers, roster, k)
        own += 1
    for n in members:
        if birth:
            layers.present[n, k] = uniform(rng) < chance_on(roster.carried[n], roster.inhibited[n], rates)
        elif layers.present[n, k]:
            _shift(fit, n, k, -1.0)

    log_odds = math.log(rate / own) + _propose_weights(layers, fit, roster.sums, members, k, rates.spread, rng)
    lives = math.log(uniform(rng)) < log_odds if birth else math.log(uniform(rng)) > -log_odds
    for n in members:
        if not lives:
            layers.present[n, k] = 0
        elif layers.present[n, k]:
            _shift(fit, n, k, 1.0)
    if not lives:
        close_feature(layers, k)


@step
def _propose_weights(
    layers: Layers, fit: Fit, sums: FloatArray, members: IntArray, k: int, spread: float, rng: Generator
) -> float:
    """Draw the weights of a feature that the residuals leave out, and return the log Bayes factor for having it."""
    for d in range(len(fit.noise)):
        sums[0, d], sums[1, d] = 1.0 / (spread * fit.noise[d]), 0.0
    for n in members:
        if layers.present[n, k]:
            for d in range(len(fit.noise)):
                sums[0, d] += fit.precision[n, d]
                sums[1, d] += fit.precision[n, d] * fit.residuals[n, d]
    total = 0.0
    for d in range(len(fit.noise)):
        precision, pull = sums[0, d], sums[1, d]
        fit.weights[k, d] = pull / precision + normal(rng) / math.sqrt(precision)
        total += 0.5 * (pull * pull / precision - math.log(precision * spread * fit.noise[d]))
    return total


@step
def _replay_tries(on: int, carried: int, inhibited: int, rates: Rates, tries: FloatArray, rng: Generator) -> None:
    """Draw what happened to one feature in one row, given how it ended. The counts make q and r conjugate.

    The carrying links try in turn until one works; then the inhibitors try in turn until one blocks it.
    """
    while carried > 0:
        if_failed, if_worked = chance_on(carried - 1, inhibited, rates), rates.escape**inhibited
        failed = rates.failure * (if_failed if on else 1.0 - if_failed)
        worked = (1.0 - rates.failure) * (if_worked if on else 1.0 - if_worked)
        if uniform(rng) * (failed + worked) < worked:
            break
        tries[FAILED] += 1.0
        carried -= 1
    if carried == 0:
        return
    tries[WORKED] += 1.0
    for left in range(inhibited, 0, -1):
        if not on and uniform(rng) * (1.0 - rates.escape**left) < 1.0 - rates.escape:
            tries[BLOCKED] += 1.0
            return
        tries[ESCAPED] += 1.0
