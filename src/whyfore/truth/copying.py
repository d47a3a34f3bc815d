"""Which sources may copy one another.

Honest sources agree on the truth, so agreement alone shows little. Two things do: sharing mistakes that few others
make, and, where most sources speak of different objects, speaking of the same ones in the same way.
"""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import xlogy

from whyfore.common.arrays import BoolArray, FloatArray
from whyfore.common.errors import LimitError
from whyfore.truth.network import Network, Sparse, ratio

_COPY_RATE = 0.8
_LEAST_SHARED = 3
_MOST_PAIRS, _MOST_MEETINGS = 5e7, 2e10


def suspects(network: Network, believed: BoolArray) -> pd.DataFrame:
    """Suspect pairs, strongest first: their `shared` claims, the `mistakes` among those, and `disagreements`.

    `evidence` is the log likelihood ratio of copying against independence. A pair is listed when it exceeds the
    logarithm of the number of pairs that meet, so that few are listed by chance.
    """
    backing, backers = network.backing, np.diff(network.backing.indptr).astype(float)
    speaking = (
        sparse.csr_array((np.ones(network.fact_count), (network.objects, np.arange(network.fact_count)))) @ backing
    )
    speakers = np.diff(speaking.indptr).astype(float)
    meetings = (speakers**2).sum()
    if meetings > _MOST_MEETINGS or min(meetings, network.source_count**2) > _MOST_PAIRS:
        raise LimitError(
            f"Too many pairs of sources speak of the same objects to check for copying (the limit is "
            f"{_MOST_PAIRS:,.0f} pairs, meeting {_MOST_MEETINGS:,.0f} times). Check a part of the table."
        )
    met = sparse.triu(speaking.T.tocsr() @ speaking, 1, format="coo")
    often = met.data >= _LEAST_SHARED
    one, other, common = met.row[often], met.col[often], met.data[often]

    def together(weights: FloatArray) -> FloatArray:
        rows: Sparse = backing[weights > 0]
        sums = (rows.T * weights[weights > 0]).tocsr() @ rows
        sums.sort_indices()
        return np.asarray(sums[one, other]) if len(one) else np.zeros(0)

    mistaken = ~believed & (backers > 1)
    shared, mistakes = together((backers > 1).astype(float)), together(mistaken.astype(float))
    # An independent source repeats a mistake about as often as the object's other sources make it.
    popularity = ratio(backers - 1, speakers[network.objects])
    surprise = np.log(1 - _COPY_RATE + _COPY_RATE / np.where(mistaken, popularity, 1))
    by_mistakes = together(surprise * mistaken) + (common - shared) * np.log(1 - _COPY_RATE)
    smaller, larger = np.sort(network.activity[[one, other]], axis=0)
    by_coverage = _coverage_evidence(network, speakers, smaller, larger, shared)
    by_coverage[shared < 0.9 * common] = 0
    table = pd.DataFrame(
        {
            "source": one,
            "other": other,
            "shared": shared.astype(int),
            "mistakes": mistakes.astype(int),
            "disagreements": (common - shared).astype(int),
            "evidence": np.maximum(by_mistakes, by_coverage),
            "reason": np.where(by_mistakes >= by_coverage, "same mistakes", "same claims"),
        }
    )
    suspect = (shared >= _LEAST_SHARED) & (table["evidence"] > np.log(met.nnz + 1))
    return table[suspect].sort_values(["evidence", "source", "other"], ascending=[False, True, True])


def _coverage_evidence(
    network: Network, speakers: FloatArray, smaller: FloatArray, larger: FloatArray, shared: FloatArray
) -> FloatArray:
    """How unlikely it is that half or more of the smaller source's claims fall on the larger one's objects."""
    # Sources crowd onto popular objects, so chance is measured over the claims and not over the objects.
    crowding = (speakers * (speakers - 1)).sum() / speakers.sum() ** 2
    chance = np.clip(larger * max(crowding, 1 / network.object_count), 1e-12, 1)
    part = shared / smaller
    evidence = xlogy(shared, part / chance) + xlogy(smaller - shared, (1 - part) / np.maximum(1 - chance, 1e-12))
    return np.where((part >= 0.5) & (part >= 2 * chance), evidence, 0.0)
