"""Methods that pass trust from sources to facts and back.

Sums, Average-Log, Investment and Pooled Investment follow Pasternack and Roth (2010), and TruthFinder follows Yin,
Han and Yu (2008). Below, T is trust, B is belief and n is the number of a source's claims.
"""

from collections.abc import Callable

import numpy as np

from whyfore.common.arrays import FloatArray
from whyfore.truth.network import Network, ratio
from whyfore.truth.scores import Order, Scores

_INVESTMENT_GROWTH, _POOLED_GROWTH = 1.2, 1.4
_TRUTHFINDER_START, _TRUTHFINDER_DAMPING = 0.9, 0.3
_SUMS_TOLERANCE, _SUMS_ZERO = 1e-13, 1e-9


def sums(network: Network, rounds: int = 1000) -> Scores:
    """B = MᵀT and T = MB, rescaled each round and taken to the numerical limit, where weaker components reach 0."""
    trust = np.ones(network.source_count)
    done, change = 0, np.inf
    while done < rounds and change > _SUMS_TOLERANCE:
        belief = network.clamped(_rescaled(network.to_facts(trust)))
        updated = _rescaled(network.to_sources(belief))
        done, change, trust = done + 1, np.abs(updated - trust).max(), updated
    belief, trust = (np.where(scores < _SUMS_ZERO, 0.0, scores) for scores in (belief, trust))
    return Scores.ranked(belief, trust, done, bool(change <= _SUMS_TOLERANCE))


def average_log(network: Network, rounds: int = 20) -> Scores:
    """T = ln(n) times the mean belief in the source's facts, and B = MᵀT."""
    claims = network.unweighted().activity
    scale = ratio(np.log(np.maximum(claims, 1)), network.activity)
    belief = network.clamped(np.full(network.fact_count, 0.5))
    for _ in range(rounds):
        trust = _rescaled(scale * network.to_sources(belief))
        belief = network.clamped(_rescaled(network.to_facts(trust)))
    return Scores.ranked(belief, trust, rounds)


def investment(network: Network, rounds: int = 20) -> Scores:
    """A source stakes T/n on each of its facts. A fact holding H is believed H^1.2, and repays in proportion."""
    return _invest(network, network.shares(network.votes), lambda held: held**_INVESTMENT_GROWTH, rounds)


def pooled_investment(network: Network, rounds: int = 20) -> Scores:
    """Like `investment`, but rivals compete: B = H · H^1.4 / Σ H^1.4, summed over the object."""
    start = network.shares(np.ones(network.fact_count))
    return _invest(network, start, lambda held: held * network.shares(held**_POOLED_GROWTH), rounds)


def truthfinder(network: Network, rounds: int = 20) -> Scores:
    """σ = −Σ ln(1 − T) over a fact's backers, B = 1 / (1 + exp(−0.3 σ)), and T is the mean of a source's B.

    No fact implies another. The code tracks 1 − T and ranks by σ, because T and B soon round to 1.
    """
    doubt = np.full(network.source_count, 1 - _TRUTHFINDER_START)
    for _ in range(rounds):
        support = network.to_facts(-np.log(np.maximum(doubt, 1e-300)))
        against = np.exp(-_TRUTHFINDER_DAMPING * support)
        disbelief = against / (1 + against)
        disbelief[network.settled] = 1.0
        disbelief[list(network.known)] = 0.0
        doubt = np.where(network.activity > 0, ratio(network.to_sources(disbelief), network.activity), 1.0)
    return Scores(1 - disbelief, 1 - doubt, Order.by(support), Order.by(-doubt), rounds)


def _invest(network: Network, start: FloatArray, grow: Callable[[FloatArray], FloatArray], rounds: int) -> Scores:
    claims = network.unweighted().activity
    belief, stake = network.clamped(start), ratio(np.ones(network.source_count), claims)
    held = network.to_facts(stake)
    for _ in range(rounds):
        trust = _rescaled(stake * network.to_sources(ratio(belief, held)))
        stake = ratio(trust, claims)
        stake[stake < 1e-200] = 0.0  # belief / held would overflow
        held = network.to_facts(stake)
        belief = network.clamped(_rescaled(grow(held)))
    return Scores.ranked(belief, trust, rounds)


def _rescaled(scores: FloatArray) -> FloatArray:
    return scores / (scores.max() or 1.0)
