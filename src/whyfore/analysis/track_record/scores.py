"""A backtest's scores, and what they come to."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from whyfore.common.arrays import FloatArray
from whyfore.indicators.receipt import counted

USUAL_ORIGINS = 6
MODEL, NO_EDGES, PERSISTENCE, SEASONAL = METHODS = ("model", "no_edges", "persistence", "seasonal_naive")
COLUMNS = ["origin", "region", "indicator", "time", "ahead", "method", "actual", "q10", "q50", "q90", "crps"]

_RIVALS = {PERSISTENCE: "repeating the last value", SEASONAL: "repeating the last season"}
_LEAST_GAIN = 0.02
_CONFIDENCE = 0.95  # of a one-sided t test over the origins
_FAIR_COVERAGE = 0.7, 0.92


@dataclass(frozen=True, eq=False, repr=False)
class Backtest:
    """`scores` has a row for each value that came after an origin and each method, with the columns of `COLUMNS`.

    `driven` are the indicators whose concept has a cause in the graph, by which the graph is judged.
    """

    scores: pd.DataFrame
    driven: tuple[str, ...]
    notes: tuple[str, ...]

    @property
    def origins(self) -> list[str]:
        """The last period that each fit saw."""
        return list(self.scores.origin.unique())

    def table(self, *by: str) -> pd.DataFrame:
        """For each indicator: its `values`, each method's mean CRPS in its own units, and the model's 80% `coverage`.

        `by` splits the rows further, by "region", "origin" or "ahead". Each rival's coverage is in `coverage_NAME`.
        """
        keys, scores = ["indicator", *by], self.scores
        scores = scores.assign(covered=(scores.q10 <= scores.actual) & (scores.actual <= scores.q90))
        groups = scores.groupby([*keys, "method"], dropna=False)
        errors, covered = (groups[name].mean().unstack().reindex(columns=METHODS) for name in ("crps", "covered"))
        covered = covered.add_prefix("coverage_").rename(columns={f"coverage_{MODEL}": "coverage"})
        values = scores[scores.method == MODEL].groupby(keys, dropna=False).size().rename("values")
        return pd.concat([values, errors, covered], axis="columns").reset_index()

    def ratio(self, rival: str) -> float | None:
        """The model's CRPS over a rival's, as a geometric mean of indicators, if they have any; below 1 is better."""
        return _ratio(self._overall, rival, self.driven if rival == NO_EDGES else None)

    @property
    def coverage(self) -> float | None:
        """How often the model's 80% band held the actual value, with each indicator counting alike."""
        return float(self._overall.coverage.mean()) if len(self.scores) else None

    @property
    def graph_helped(self) -> bool | None:
        """Whether edges cut the error by 2% or more, and steadily across origins. None if no indicator has a cause."""
        if (ratio := self.ratio(NO_EDGES)) is None:
            return None
        gains = self._gains
        steady = len(gains) > 1 and gains.mean() > stdtrit(len(gains) - 1, _CONFIDENCE) * gains.std(ddof=1) / np.sqrt(
            len(gains)
        )
        return bool(ratio <= 1 - _LEAST_GAIN and steady)

    @property
    def sentences(self) -> list[str]:
        """The verdict, in plain words: against the simple rivals, on the graph, and on the bands."""
        if self.coverage is None:
            return ["There is no track record: the data are too short to hold any back."]
        against = [
            f"{_compared(ratio)} those of {rival}" for name, rival in _RIVALS.items() if (ratio := self.ratio(name))
        ]
        tested = f"Tested from {counted(len(self.origins), 'past date')}, the model's errors were "
        low, high = _FAIR_COVERAGE
        judged = (
            ", so they are too narrow" if self.coverage < low else ", so they are cautious" * (self.coverage > high)
        )
        return [
            *[tested + ", and ".join(against) + "."] * bool(against),
            *self._on_graph(),
            f"Its likely ranges should hold 80% of the actual values, and held {self.coverage:.0%}{judged}.",
        ]

    def to_json(self) -> dict[str, Any]:
        scores = self.scores.astype(object).where(self.scores.notna(), None)
        return {"scores": scores.to_numpy().tolist(), "driven": self.driven, "notes": self.notes}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Backtest:
        return cls(pd.DataFrame(saved["scores"], columns=COLUMNS), tuple(saved["driven"]), tuple(saved["notes"]))

    def __repr__(self) -> str:
        return "\n".join([f"<Backtest from {counted(len(self.origins), 'origin')}>", *self.sentences, *self.notes])

    @cached_property
    def _overall(self) -> pd.DataFrame:
        return self.table()

    @cached_property
    def _gains(self) -> FloatArray:
        ratios = (_ratio(rows, NO_EDGES, self.driven) for _, rows in self.table("origin").groupby("origin"))
        return -np.log([ratio for ratio in ratios if ratio is not None])

    def _on_graph(self) -> list[str]:
        if (ratio := self.ratio(NO_EDGES)) is None:
            return []
        verdict = (
            "helped" if self.graph_helped else "did not help" if ratio > 1 - _LEAST_GAIN else "did not clearly help"
        )
        wins = f"smaller from {sum(self._gains > 0)} of {len(self._gains)} dates"
        return [
            f"The graph {verdict} the forecast: errors were {_compared(ratio)} those of the same model without its "
            f"links ({wins if len(self._gains) > 1 else 'though one date is thin evidence'})."
        ]


def _ratio(table: pd.DataFrame, rival: str, indicators: tuple[str, ...] | None) -> float | None:
    """A series that never moved, which a rival gets exactly right, has no ratio."""
    rows = table[(table[rival] > 0) & (table[MODEL] > 0)]
    rows = rows if indicators is None else rows[rows.indicator.isin(indicators)]
    return float(np.exp(np.log(rows[MODEL] / rows[rival]).mean())) if len(rows) else None


def _compared(ratio: float) -> str:
    if abs(ratio - 1) < _LEAST_GAIN:
        return "about the same as"
    return f"{abs(ratio - 1):.0%} {'smaller' if ratio < 1 else 'larger'} than"
