"""The likeliest matching, when rows and columns may go without a partner."""

import numpy as np

from whyfore.common.arrays import FloatArray, IntArray


def best_matching(scores: FloatArray, row_alone: FloatArray, column_alone: FloatArray) -> IntArray:
    """Each row's column, or -1, in the matching with the largest sum of logarithms. One must exist."""
    from scipy.optimize import linear_sum_assignment

    height, width = scores.shape
    if height == width and max(row_alone.max(), column_alone.max()) == -np.inf:
        return np.asarray(linear_sum_assignment(-scores)[1])
    # Each line gets a stand-in partner of its own, and stand-ins left over pair up for nothing.
    cost = np.full((height + width, width + height), np.inf)
    cost[:height, :width] = -scores
    cost[height:, width:] = 0
    np.fill_diagonal(cost[:height, width:], -row_alone)
    np.fill_diagonal(cost[height:, :width], -column_alone)
    partner = linear_sum_assignment(cost)[1][:height]
    return np.where(partner < width, partner, -1)
