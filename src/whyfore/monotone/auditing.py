"""How often, and how badly, a fitted model breaks monotonicity."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from whyfore.common.arrays import Seed
from whyfore.common.errors import InputError
from whyfore.monotone.blackbox import BlackBox
from whyfore.monotone.columns import Signs, ordered_values, whole_number

ROWS, STEPS = 200, 25
_EXAMPLES = 3
_FAR = np.array([0.1, 1.0, 10.0])  # ranges past each end of the data
_EXAMPLE_FIELDS = ["column", "row", "from", "to", "output", "before", "after", "fall"]


@dataclass(frozen=True)
class Sweep:
    """Some rows, each repeated `steps` times while one column moves in the direction that should raise the output."""

    column: Any
    sign: int
    steps: int
    probes: pd.DataFrame  # indexed by the row that each came from


@dataclass(frozen=True)
class Audit:
    """`columns` has a row for each signed column, and `examples` its worst falls. Finding none proves nothing."""

    columns: pd.DataFrame
    examples: pd.DataFrame

    @property
    def passed(self) -> bool:
        return bool(self.examples.empty)


def sweeps(
    table: pd.DataFrame, signs: Mapping[Any, int], rows: int, steps: int, outside: bool, rng: Seed
) -> Iterator[Sweep]:
    """A sweep for each signed column. Each row meets other observed values, so together they find narrow dips."""
    rows, steps = whole_number("rows", rows, 1, 100_000), whole_number("steps", steps, 2, 200)
    if not any(signs.values()):
        raise InputError("No column has a sign, so there is nothing to audit. Say which must rise and which must fall.")
    generator = np.random.default_rng(rng)
    for name, sign in signs.items():
        if not sign:
            continue
        values = ordered_values(table[name])
        distinct, holders = np.unique(values, return_index=True)
        holders = holders[~np.isnan(distinct)]
        if not len(holders):
            raise InputError(f"Column {name!r} is empty, so it cannot be audited.")
        chosen = np.sort(generator.choice(len(table), min(rows, len(table)), replace=False))
        edges = np.linspace(0, len(holders), min(steps, len(holders)) + 1).astype(int)
        picks = holders[generator.integers(edges[:-1], edges[1:], (len(chosen), len(edges) - 1))]
        if outside and table[name].dtype.kind in "iuf":
            low, high = values[holders[[0, -1]]]
            reach = np.tile(_FAR * (high - low or 1), (len(chosen), 1))
            grid = np.hstack([low - reach[:, ::-1], values[picks], high + reach])
            moved = grid[:, ::sign].ravel()
        else:
            moved = table[name].array[picks[:, ::sign].ravel()]
        probes = table.iloc[chosen.repeat(len(moved) // len(chosen))].copy()
        probes[name] = moved
        yield Sweep(name, sign, len(moved) // len(chosen), probes)


def judge(results: Iterable[tuple[Sweep, pd.DataFrame]], tolerance: float = 0.0) -> Audit:
    """Compare every two steps of every sweep, given the model's outputs for its probes."""
    if not tolerance >= 0:
        raise InputError(f"The tolerance cannot be negative. Got {tolerance!r}.")
    summaries, examples = [], []
    for sweep, outputs in results:
        raw = outputs.to_numpy()
        if not np.isfinite(raw).all():
            row = sweep.probes.index[np.argmin(np.isfinite(raw).all(axis=1))]
            raise InputError(f"The model gave no finite number for row {row} as {sweep.column!r} moved.")
        values = raw.astype(float).reshape(-1, sweep.steps, raw.shape[1])
        rounding = max(8 * np.finfo(raw.dtype).eps, 1e-12) if raw.dtype.kind == "f" else 0.0
        allowed = np.maximum(tolerance, rounding * np.abs(values).max(axis=(1, 2)))[:, None]
        worst, breaks, squares = np.zeros(len(values)), 0, 0.0
        for gap in range(1, sweep.steps):
            falls = (values[:, :-gap] - values[:, gap:]).max(axis=2)
            falls[falls <= allowed] = 0
            worst = np.maximum(worst, falls.max(axis=1))
            breaks, squares = breaks + int(np.count_nonzero(falls)), squares + np.square(falls).sum()
        pairs = len(values) * sweep.steps * (sweep.steps - 1) // 2
        summaries.append(
            {
                "column": sweep.column,
                "sign": sweep.sign,
                "pairs": pairs,
                "share_of_pairs": breaks / max(pairs, 1),
                "share_of_rows": np.mean(worst > 0),
                "worst_fall": worst.max(),
                "mean_squared_fall": squares / max(pairs, 1),
            }
        )
        for row in np.argsort(-worst, kind="stable")[: min(_EXAMPLES, np.count_nonzero(worst))]:
            falls = np.maximum.accumulate(values[row]) - values[row]
            end, output = np.unravel_index(falls.argmax(), falls.shape)
            start = end - 1 - values[row, :end, output][::-1].argmax()
            moved = sweep.probes[sweep.column].iloc[row * sweep.steps + np.array([start, end])]
            found = moved.index[0], *moved.tolist(), outputs.columns[output], *values[row, [start, end], output]
            examples.append((sweep.column, *found, worst[row]))
    ranked = pd.DataFrame(examples, columns=_EXAMPLE_FIELDS).sort_values("fall", ascending=False, ignore_index=True)
    return Audit(pd.DataFrame(summaries), ranked)


def audit(
    model: Any,
    data: Any,
    signs: Signs = None,
    *,
    rows: int = ROWS,
    steps: int = STEPS,
    outside: bool = False,
    tolerance: float = 0.0,
    order: Any = None,
    rng: Seed = 0,
) -> Audit:
    """Move each signed column of `rows` rows of `data` through `steps` of its values, and report the output's falls.

    `model` is a function of a table like `data`, or has `predict` or `predict_proba`. A classifier is judged on its
    chance of reaching each class, in `order` if the labels have none. `outside` also tries values up to ten ranges past
    the data. Falls within `tolerance`, or within rounding error, do not count.
    """
    box = BlackBox.of(model, data, signs, order)
    made = sweeps(box.table, box.signs, rows, steps, outside, rng)
    return judge(((sweep, box.outputs(sweep.probes)) for sweep in made), tolerance)
