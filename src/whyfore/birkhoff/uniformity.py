"""How far each sampler is from the uniform law."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from whyfore.birkhoff.inputs import check_size, read_count, read_seed
from whyfore.birkhoff.mixing import diagnose
from whyfore.birkhoff.sampling import METHODS, sample
from whyfore.common import progress
from whyfore.common.arrays import FloatArray, Seed
from whyfore.common.charts import save_chart

if TYPE_CHECKING:
    from altair import TopLevelMixin

_EXACT_UP_TO = 5
_SLICE_DRAWS = 30_000
_CORNER_LEVEL = 0.001 / 2  # two corners are tested


@dataclass(frozen=True)
class Comparison:
    """`table` has a line for each sampler.

    `variance` is that of an entry over the uniform law's. `distance` is the Kolmogorov-Smirnov distance from that
    law, for the worse of the first and last entries, and `limit` is what chance alone passes once in 1,000 times.
    `zeros` is the share of entries that are exactly 0, and `error` the largest miss of a sum.
    """

    n: int
    table: pd.DataFrame
    _first_entries: dict[str, FloatArray] = field(repr=False)
    _reference: FloatArray = field(repr=False)
    _seed: int = field(repr=False)

    def chart(self) -> TopLevelMixin:
        """Each sampler's first entry against the uniform law, above slices through its 3 by 3 matrices."""
        from whyfore.birkhoff.pictures import comparison_chart

        small = {method: sample(3, _SLICE_DRAWS, method=method, rng=self._seed) for method in METHODS}
        return comparison_chart(self.n, self.table, self._first_entries, self._reference, small)

    def save(self, path: Path | str) -> None:
        """Write the chart as .png, .svg or .pdf."""
        save_chart(self.chart(), path)


def compare_samplers(n: int = 3, draws: int = 10_000, *, rng: Seed = None) -> Comparison:
    """Draw n by n matrices by every method, and measure each against the uniform law.

    The reference is exact rejection sampling up to n = 5. Above that it is a separate run of the chain, thinned four
    times as much, so there the chain's own line shows only that its default thinning is enough.
    """
    n, draws, generator = read_count(n, "The size", 2), read_count(draws, "draws", 100), read_seed(rng)
    check_size(draws, n, n)
    reference = exact_uniform(n, draws, generator) if n <= _EXACT_UP_TO else sample(n, draws, thin=240, rng=generator)
    variance, corner = reference.var(), reference[:, 0, 0].copy()
    outline = reference.reshape(draws, -1)[:, :100].flatten()
    lines, first_entries = [], {}
    with progress.task("Comparing samplers", len(METHODS)) as advance:
        for method in METHODS:
            drawn = sample(n, draws, method=method, rng=generator)
            effective = diagnose(drawn[:, :: n - 1, :: n - 1]).effective_draws
            distance = max(_distance(drawn[:, place, place], corner) for place in (0, -1))
            limit = np.sqrt(np.log(2 / _CORNER_LEVEL) / 2 * (1 / effective + 1 / draws))
            error = max(np.abs(drawn.sum(axis=axis) - 1).max() for axis in (1, 2))
            zeros = (drawn == 0).mean()
            lines.append((method, drawn.var() / variance, distance, limit, distance <= limit, zeros, effective, error))
            first_entries[method] = drawn[:, 0, 0].copy()
            advance()
    names = ["method", "variance", "distance", "limit", "looks_uniform", "zeros", "effective_draws", "error"]
    return Comparison(n, pd.DataFrame(lines, columns=names), first_entries, outline, int(generator.integers(2**32)))


def exact_uniform(n: int, draws: int, rng: np.random.Generator) -> FloatArray:
    """Independent uniform draws: flat Dirichlet rows, kept when the last row that they force is non-negative."""
    kept, count = [], 0
    while count < draws:
        rows = rng.dirichlet(np.ones(n), (min(4 * draws, 100_000), n - 1))
        whole = np.concatenate([rows, 1 - rows.sum(axis=1, keepdims=True)], axis=1)
        kept.append(whole[(whole[:, -1] >= 0).all(axis=1)])
        count += len(kept[-1])
    return np.concatenate(kept)[:draws]


def _distance(first: FloatArray, second: FloatArray) -> float:
    both = np.append(first, second)
    below = [np.searchsorted(np.sort(values), both, side="right") / len(values) for values in (first, second)]
    return float(np.abs(below[0] - below[1]).max())
