"""Dawid and Skene (1979): expectation-maximisation with a confusion matrix for each source."""

import numpy as np
import pandas as pd
from scipy import sparse

from whyfore.common.arrays import IntArray
from whyfore.common.errors import LimitError
from whyfore.truth.network import Network, Sparse, product, ratio
from whyfore.truth.scores import Scores

_TOLERANCE = 1e-5
_MOST_TERMS = 100_000_000


def dawid_skene(network: Network, rounds: int = 100) -> Scores:
    """P(fact) ∝ ρ(its value) · Π π(source, its value → the value given), over the claims on its object.

    Only an object's claimed or known values are candidates, and only the cells of π that they touch are stored, so
    the number of distinct values is no limit. Each row of π is shrunk by one claim's weight towards the source's
    overall accuracy. It stops when the log likelihood of a claim rises by less than 1e-5.
    """
    label_count = max(int(network.labels.max()) + 1, 2)
    terms, source, true, given = _terms(network, label_count)
    to_facts, to_cells = product(terms), product(terms.T)
    row, right = pd.factorize(source * label_count + true)[0], true == given
    candidate = network.clamped((network.votes > 0).astype(float)) > 0
    ruled_out = np.where(candidate, 0.0, -1e30)
    probability = network.clamped(network.shares(network.votes))
    done, likelihood, gain = 0, -np.inf, np.inf
    while done < rounds and gain > _TOLERANCE:
        counts = to_cells(probability)
        accuracy = (np.bincount(source, counts * right, network.source_count) + 1) / (network.activity + 2)
        expected = np.where(right, accuracy[source], (1 - accuracy[source]) / (label_count - 1))
        confusion = (counts + expected) / (np.bincount(row, counts)[row] + 1)
        prevalence = (np.bincount(network.labels, probability) + 1) / (network.object_count + label_count)
        evidence = to_facts(np.log(confusion)) + np.log(prevalence)[network.labels] + ruled_out
        best = network.object_best(evidence)
        odds = np.exp(evidence - best)
        total = network.object_total(odds)
        probability = candidate * odds / total
        reached = (probability * (best + np.log(total))).sum() / max(network.backing.nnz, 1)
        done, likelihood, gain = done + 1, reached, abs(reached - likelihood)
    trust = ratio(network.to_sources(probability), network.activity)
    return Scores.ranked(probability, trust, done, bool(gain <= _TOLERANCE))


def _terms(network: Network, label_count: int) -> tuple[Sparse, IntArray, IntArray, IntArray]:
    """The cells in each fact's product, sparse (facts, cells), and each cell's source, true and given value."""
    backing, backers = network.backing, np.diff(network.backing.indptr)
    if (size := network.object_total(backers).sum()) > _MOST_TERMS:
        raise LimitError(
            f"Dawid-Skene would compare {size:,.0f} pairs of a claim and a rival value, and its limit is "
            f"{_MOST_TERMS:,}. Use the method 'accuracy-weighted'."
        )
    answer, answers = pd.factorize(backing.indices.astype(np.int64) * label_count + np.repeat(network.labels, backers))
    shape = network.object_count, len(answers)
    terms = sparse.csr_array((backing.data, (np.repeat(network.objects, backers), answer)), shape)[network.objects]
    cell, cells = pd.factorize(
        terms.indices.astype(np.int64) * label_count + np.repeat(network.labels, np.diff(terms.indptr))
    )
    source, given = np.divmod(answers[cells // label_count], label_count)
    table = sparse.csr_array(
        (terms.data, cell.astype(np.int32), terms.indptr.astype(np.int32)), (network.fact_count, len(cells))
    )
    return table, source, cells % label_count, given
