"""How many draws a fit keeps, and when they are enough."""

import numpy as np
from numpy.typing import ArrayLike

CHAINS, DRAWS = 2, 1000
ENOUGH_DRAWS, WORST_RHAT = 400, 1.02


def converged(ess: ArrayLike, rhat: ArrayLike) -> bool:
    """Whether every edge has enough effective draws and its chains agree. NaN stands for a fixed edge."""
    return not np.any((np.asarray(ess) < ENOUGH_DRAWS) | (np.asarray(rhat) > WORST_RHAT))
