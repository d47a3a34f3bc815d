"""The passes over all rows."""

import math

from numpy.random import Generator

from whyfore.common.arrays import FloatArray, kernel
from whyfore.features.models import CLUSTERS, FLAT
from whyfore.features.sampler.chance import step, unseen_value
from whyfore.features.sampler.predictive import HEAT, LEVERAGE, Row, exchange, load, observe, score
from whyfore.features.sampler.row_moves import Scratch, redraw_own_features, update_buffet_row, update_cluster_row
from whyfore.features.sampler.slots import close_if_empty
from whyfore.features.sampler.state import CATEGORIES, FEATURES, Layers, Rates


@kernel
def fill_cells(
    values: FloatArray, reals: int, means: FloatArray, noise: FloatArray, filled: FloatArray, rng: Generator
) -> None:
    """Draw the missing cells, and the latent value behind each yes or no."""
    for n in range(values.shape[0]):
        for d in range(values.shape[1]):
            if d >= reals or math.isnan(values[n, d]):
                filled[n, d] = unseen_value(values[n, d], means[n, d], math.sqrt(noise[d]), rng)


@kernel
def update_rows(
    layout: int, values: FloatArray, filled: FloatArray, noise: FloatArray, row: Row, layers: Layers,
    scratch: Scratch, rates: Rates, rows: int, least: float, heats: FloatArray, evidence: FloatArray, rng: Generator,
) -> None:  # fmt: skip
    """Update each row given the others; `rows` counts them all, and `least` is as in `choose_cluster`.

    With an empty `evidence`, the rows are those that the posterior in `row` was learnt from, and `heats` is [1].
    Otherwise each is a newcomer that changes nothing: it is annealed from its prior through `heats`, and `evidence`
    receives its log importance weight (Neal, 2001). One kernel serves both, so that the moves compile once.
    """
    learning = len(evidence) == 0
    for n in range(len(values)):
        load(row, layers.present[n], filled[n])
        if learning:
            exchange(row, -1.0)
        else:
            for category in range(layers.extent[CATEGORIES]):
                layers.sizes[category] += layers.members[n, category]
        observe(row, values[n], filled[n], noise)

        for stage in range(len(heats)):
            if stage > 0:
                row.totals[HEAT] = heats[stage] - heats[stage - 1]
                evidence[n] += score(row)
            row.totals[HEAT] = heats[stage]
            if layout == FLAT:
                redraw_own_features(row, layers, scratch.order, rows, rates, rng)
            elif layout == CLUSTERS:
                update_cluster_row(row, layers, scratch.order, n, least, rates, rng)
            else:
                update_buffet_row(row, layers, scratch, n, rows, rates, rng)

        for k in range(layers.extent[FEATURES]):
            layers.present[n, k] = row.on[k]
        if learning:
            _redraw_unseen(row, values[n], filled[n], noise, rng)
            exchange(row, 1.0)
        else:
            _withdraw(layout, layers, n)


@step
def _redraw_unseen(row: Row, values: FloatArray, filled: FloatArray, noise: FloatArray, rng: Generator) -> None:
    for d in range(len(values)):
        if d >= row.reals or math.isnan(values[d]):
            filled[d] = unseen_value(values[d], -row.gap[d], math.sqrt(noise[d] * (1.0 + row.totals[LEVERAGE])), rng)
            row.gap[d] += filled[d]


@step
def _withdraw(layout: int, layers: Layers, n: int) -> None:
    """Take a newcomer out of the counts, and with it whatever it opened."""
    if layout == FLAT:
        for k in range(1, layers.extent[FEATURES]):
            layers.carriers[k] -= layers.present[n, k]
    for category in range(layers.extent[CATEGORIES]):
        if layers.members[n, category]:
            layers.sizes[category] -= 1
            close_if_empty(layers, category)
