"""Ramps: a basis in which coefficients of one sign give a monotone curve. Needs numpy alone."""

import numpy as np

from whyfore.common.arrays import FloatArray


def quantile_knots(values: FloatArray, intervals: int, weights: FloatArray | None = None) -> FloatArray:
    """At most `intervals` + 1 distinct observed values, from least to greatest, that share the rest out evenly.

    Missing values are passed over. A value that fills many quantiles (zero, say) spends one knot, not all of them.
    """
    known = np.isfinite(values)
    distinct, which = np.unique(values[known], return_inverse=True)
    if len(distinct) <= intervals + 1:
        return distinct
    mass = np.bincount(which, None if weights is None else weights[known])
    mass = np.minimum(mass, mass.sum() / intervals)
    middles = np.cumsum(mass) - mass / 2
    places = np.interp(np.linspace(middles[0], middles[-1], intervals + 1), middles, np.arange(len(distinct)))
    return np.asarray(distinct[np.unique(np.rint(places).astype(int))])


def ramp_basis(values: FloatArray, knots: FloatArray) -> FloatArray:
    """Shape (*values.shape, len(knots) − 1). Ramp k climbs from 0 at knot k to 1 at knot k + 1, and is flat outside."""
    return np.clip((np.asarray(values)[..., None] - knots[:-1]) / np.diff(knots), 0.0, 1.0)
