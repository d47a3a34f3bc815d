"""RegOT, timed in the Python 3.13 that `make peers` sets up for it, since it has no build for a later one."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np

from benchmarks.harness import Cost, quickest

ROOT = Path(__file__).parents[1]


def solve(solver: str, costs: np.ndarray, tolerance: float) -> Cost:
    """The cost of the named solver's call alone, with its plan as the result."""
    done = subprocess.run(
        [ROOT / "build" / "regot" / "bin" / "python", "-m", __name__],
        input=pickle.dumps((solver, np.asfortranarray(costs), tolerance)),
        stdout=subprocess.PIPE,
        cwd=ROOT,
        env=os.environ | {"OMP_NUM_THREADS": "1"},
        check=True,
    )
    return pickle.loads(done.stdout)


if __name__ == "__main__":
    import regot

    name, matrix, tol = pickle.load(sys.stdin.buffer)
    ones = np.ones(len(matrix))
    pickle.dump(quickest(lambda: getattr(regot, name)(matrix, ones, ones, 1.0, tol=tol).plan), sys.stdout.buffer)
