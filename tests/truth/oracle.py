"""Independent oracles for the USums limit, and networks to try them on. Neither factorises or uses intervals."""

from itertools import pairwise

import numpy as np
from flint import fmpq, fmpq_poly, fmpz_mat
from scipy import sparse


def eventual_sign(terms, characteristic):
    """The sign in which a sequence settles, in rational arithmetic alone.

    In lowest terms its generating function is N(z)/D(z). The smallest root of D rules the growth, and the sign is
    that of N there. Bisection closes in on the root until N cannot change sign within the bracket.
    """
    denominator = fmpq_poly(characteristic.coeffs()[::-1])
    numerator = fmpq_poly((fmpq_poly(terms) * denominator).coeffs()[: len(terms)])
    if numerator == 0:
        return 0
    common = numerator.gcd(denominator)
    numerator, denominator = numerator // common, denominator // common
    numerator, denominator = numerator / denominator(0), denominator / denominator(0)
    slope = fmpq_poly([abs(c) for c in numerator.derivative().coeffs()])
    low, high = fmpq(0), fmpq(1)  # the largest root of a monic integer polynomial with positive roots is at least 1
    while abs(numerator(low)) <= (high - low) * slope(high):
        middle = (low + high) / 2
        # With only real roots, all lie beyond `middle` exactly when the shifted coefficients alternate (Descartes).
        beyond = all(c > 0 for c in denominator(fmpq_poly([middle, -1])).coeffs())
        low, high = (middle, high) if beyond else (low, middle)
    return 1 if numerator(low) > 0 else -1


def false_statements(matrix, sources, facts):
    """The pairs in neighbouring tiers, or in one proven tier, that the exact limit contradicts."""
    claims = fmpz_mat(np.asarray(matrix, dtype=int).tolist())
    square = claims.transpose() * claims
    beliefs = [claims.transpose() * fmpz_mat([[1]] * claims.nrows())]
    while len(beliefs) < square.nrows():
        beliefs.append(square * beliefs[-1])
    characteristic, wrong = square.charpoly(), []
    for order, rounds in ((sources, [claims * belief for belief in beliefs]), (facts, beliefs)):
        rounds = [scores.entries() for scores in rounds]
        for one, other, expected in stated_pairs(order):
            if eventual_sign([scores[one] - scores[other] for scores in rounds], characteristic) != expected:
                wrong.append((one, other))
    return wrong


def stated_pairs(order):
    """(one, other, sign) for enough pairs to imply everything that an order states."""
    tiers = [np.flatnonzero(order.tier == tier).tolist() for tier in range(order.tier.max() + 1)]
    for members in tiers:
        if not order.unresolved[members[0]]:
            yield from ((members[0], other, 0) for other in members[1:])
    standing = [members if order.unresolved[members[0]] else members[:1] for members in tiers]
    for above, below in pairwise(standing):
        yield from ((one, other, 1) for one in above for other in below)


def tiers_after(backing, rounds):
    """The tiers of sources and facts after so many rounds in Python's integers, for a sparse Mᵀ."""
    claims = backing.tocoo()
    trust = np.ones(backing.shape[1], dtype=object)
    for _ in range(rounds):
        belief = np.zeros(backing.shape[0], dtype=object)
        np.add.at(belief, claims.row, trust[claims.col])
        trust = np.zeros(backing.shape[1], dtype=object)
        np.add.at(trust, claims.col, belief[claims.row])
    return [np.unique(-scores, return_inverse=True)[1] for scores in (trust, belief)]


def agrees(order, tiers):
    """Whether true `tiers` bear out every statement of an order."""
    count = order.tier.max() + 1
    first, last = np.full(count, len(tiers)), np.full(count, -1)
    np.minimum.at(first, order.tier, tiers)
    np.maximum.at(last, order.tier, tiers)
    return bool((last[:-1] < first[1:]).all() and (first == last)[order.tier[~order.unresolved]].all())


def random_matrices(count, seed, largest=12):
    """Mostly sparse 0/1 matrices, where ties, equal components and late changes of order are common."""
    rng = np.random.default_rng(seed)
    while count:
        shape = rng.integers(1, largest + 1, 2)
        matrix = rng.random(shape) < rng.choice([1.2 / shape.max(), 2 / shape.max(), 0.3, 0.6])
        if matrix.any():
            count -= 1
            yield matrix.astype(int)


def chain(length):
    """Source i backs facts i and i + 1."""
    return sparse.diags_array([1.0, 1.0], offsets=[0, -1], shape=(length + 1, length), format="csr")
