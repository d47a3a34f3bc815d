"""USums as a method: the limit orders, with scores to show beside them."""

import numpy as np

from whyfore.common.arrays import FloatArray, IntArray
from whyfore.truth.limit import exact
from whyfore.truth.network import Network, Sparse, ratio
from whyfore.truth.scores import Order, Scores

# Up to here, algebra on the whole network is quicker than loading the compiled refinement.
_TINY_SMALLER, _TINY_LARGER = 24, 250
# Weights are rounded to multiples of 1/720720, which keeps the fractions with denominators up to 16 exact.
_WEIGHT_STEPS = 720_720


def usums(network: Network) -> Scores:
    """The orders in which w₁ = Mᵀe, wₙ₊₁ = MᵀM wₙ and Mwₙ settle.

    The scores are the limit of the rescaled iterates. They are 0 outside the strongest component, and may be equal
    where the tiers are not.
    """
    backing = _whole_numbers(network.backing)
    if not backing.nnz or (min(backing.shape) <= _TINY_SMALLER and max(backing.shape) <= _TINY_LARGER):
        sources, facts, trust = _exact_limit(backing.toarray().astype(np.int64))
    else:
        from whyfore.truth.limit.certified import certified_limit

        sources, facts, trust = certified_limit(backing)
    return Scores(_in_step(backing @ trust, facts), _in_step(trust, sources), facts, sources)


def _whole_numbers(backing: Sparse) -> Sparse:
    if (backing.data == 1).all():
        return backing
    steps = np.maximum(np.rint(backing.data * _WEIGHT_STEPS), 1).astype(np.int64)
    whole = backing.copy()
    whole.data = (steps // np.gcd.reduce(steps)).astype(float)
    return whole


def _exact_limit(backing: IntArray) -> tuple[Order, Order, FloatArray]:
    sources, facts = (
        Order(exact.tiers(series), np.zeros(len(series), dtype=bool)) for series in exact.sequences(backing.T, backing)
    )
    _, values, vectors = np.linalg.svd(backing, full_matrices=False)
    leading = vectors[(values >= values[0] * (1 - 1e-13)) & (values > 0)]
    trust = leading.sum(axis=1) @ leading
    return sources, facts, np.where(trust > 1e-13, trust, 0.0)


def _in_step(scores: FloatArray, order: Order) -> FloatArray:
    """Scores with a maximum of 1, cleared of the rounding noise that would contradict the proven order."""
    best = np.zeros(order.tier.max() + 1)
    np.maximum.at(best, order.tier, scores)
    return ratio(np.where(order.unresolved, scores, np.minimum.accumulate(best)[order.tier]), best[0])
