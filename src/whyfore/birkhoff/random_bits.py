"""A random generator small enough to be inlined in the chains' loops: SplitMix64 (Steele, Lea and Flood, 2014).

Its state is a counter, so a kernel keeps it in a register: `state += STRIDE`, then `uniform(state)`.
numba's cache does not notice a change here: after one, delete the __pycache__ folder beside this file.
"""

import numpy as np

from whyfore.common.arrays import kernel

STRIDE = np.uint64(0x9E3779B97F4A7C15)


@kernel
def uniform(state: np.uint64) -> float:
    """A number in [0, 1)."""
    bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(11))) * 2.0**-53
