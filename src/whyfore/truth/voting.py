"""Counting votes, plainly and weighted by each source's estimated accuracy."""

from dataclasses import dataclass

import numpy as np

from whyfore.common.arrays import FloatArray
from whyfore.truth.network import Network
from whyfore.truth.scores import Order, Scores

# Every source starts with this record: 4 claims right and 1.5 wrong.
_PRIOR_RIGHT, _PRIOR_CLAIMS = 4.0, 5.5
_TOLERANCE = 1e-4


@dataclass(frozen=True, eq=False)
class TrackRecord:
    """Each source's estimated `accuracy`, and for each fact its `evidence` in log odds and its `probability`."""

    accuracy: FloatArray
    evidence: FloatArray
    probability: FloatArray
    rounds: int
    converged: bool


def voting(network: Network) -> Scores:
    """Facts rank by their votes, and all sources rank alike."""
    return Scores(network.votes, None, Order.by(network.votes), Order.by(np.zeros(network.source_count)))


def accuracy_weighted(network: Network, rounds: int = 30) -> Scores:
    """Facts rank by their probability under `track_record`, and sources by their accuracy."""
    record = track_record(network, rounds)
    return Scores.ranked(record.probability, record.accuracy, record.rounds, record.converged)


def track_record(network: Network, rounds: int = 30) -> TrackRecord:
    """Estimate accuracies a and the facts' probabilities in turn.

    A fact scores Σ [ln(a / (1 − a)) + ln max(K − 1, 1)] over its backers, where its object has K claimed values.
    Probabilities are the softmax within the object; an unopposed fact faces a phantom rival that scores 0. Accuracy
    is the mean probability of a source's facts, shrunk to the prior, over objects that something else can check.
    """
    backers = np.diff(network.backing.indptr)
    values = network.object_total(backers > 0)
    alone = (values <= 1).astype(float)
    checked = ((network.object_total(backers) >= 2) | network.settled).astype(float)
    bonus = network.votes * np.log(np.maximum(values - 1, 1))
    plain = network.unweighted().to_sources
    tested = plain(checked) + _PRIOR_CLAIMS
    accuracy = np.full(network.source_count, _PRIOR_RIGHT / _PRIOR_CLAIMS)
    done, change = 0, np.inf
    while done < rounds and change > _TOLERANCE:
        evidence = network.to_facts(np.log(accuracy / (1 - accuracy))) + bonus
        probability = network.clamped(_softmax(network, evidence, alone, backers > 0))
        updated = (plain(probability * checked) + _PRIOR_RIGHT) / tested
        done, change, accuracy = done + 1, np.abs(updated - accuracy).max(), updated
    return TrackRecord(accuracy, evidence, probability, done, bool(change <= _TOLERANCE))


def _softmax(network: Network, evidence: FloatArray, phantom: FloatArray, claimed: np.ndarray) -> FloatArray:
    # Shifting by each object's best score takes a third of the time, and only very large scores need it.
    if np.abs(evidence).max() > 600:
        shift = network.object_best(np.where(claimed, evidence, -1e300))
        evidence, phantom = np.minimum(evidence - shift, 0), phantom * np.exp(np.minimum(-shift, 600))
    odds = np.exp(evidence) * claimed
    return np.asarray(odds / (network.object_total(odds) + phantom))
