"""For each edge: what the words say, what the data say, and the result."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr

from whyfore.common.arrays import FloatArray
from whyfore.graph.edge import Edge
from whyfore.graph.priors import SCORES, STRENGTHS, quantile
from whyfore.model.beliefs import Belief
from whyfore.model.dynamics import Dynamics
from whyfore.model.pooling import TELLING_PRECISION, DataSay

_FACTS = ["ess", "rhat", "words_mean", "words_q05", "words_q95", "data_mean", "data_sd", "conflict", "words_only"]


@dataclass(frozen=True)
class EdgeFacts:
    """`rows` has the columns of _FACTS: one row for each region, and a last for all together.

    `words` holds the quantiles of the words' prior at SCORES, for the first region.
    """

    rows: FloatArray
    words: FloatArray

    @property
    def ess(self) -> float:
        return float(self.rows[-1, _FACTS.index("ess")])

    @property
    def rhat(self) -> float:
        return float(self.rows[-1, _FACTS.index("rhat")])

    @property
    def words_only(self) -> bool:
        return bool(self.rows[-1, _FACTS.index("words_only")])


def edge_facts(belief: Belief, data: DataSay, ess: FloatArray, rhat: FloatArray) -> EdgeFacts:
    """With each region's effective draws and R-hat."""

    def row(region: int, mean: float, precision: float, ess: float, rhat: float) -> tuple[float, ...]:
        words = belief.doubted(region)
        says = (mean, precision**-0.5) if precision > TELLING_PRECISION else (np.nan, np.nan)
        flags = belief.conflicts(region, mean, precision), not data.telling
        return ess, rhat, float(words @ STRENGTHS), *quantile(words, [0.05, 0.95]), *says, *flags

    together = data.together()
    rows = [*map(row, range(belief.regions), data.means, data.precisions, ess, rhat, strict=True)]
    rows.append(row(0, together.means[0], together.precisions[0], ess.min(), rhat.max()))
    return EdgeFacts(np.array(rows), quantile(belief.doubted(0), ndtr(SCORES)))


def edge_table(edges: Sequence[Edge], facts: Sequence[EdgeFacts], models: Sequence[Dynamics], row: int) -> pd.DataFrame:
    """The result over the draws of `models`, beside one row of each edge's facts."""
    results = np.zeros((len(edges), 5))
    for result, edge in zip(results, edges, strict=True):
        effects = [model.effect(edge.cause, edge.effect) for model in models]
        draws = np.concatenate([effect.strength for effect in effects], dtype=np.float64)
        delay = np.mean([effect.mean_delay() for effect in effects])
        result[:] = draws.mean(), *np.quantile(draws, [0.05, 0.95]), np.mean(draws > 0), delay
    names = ["mean", "q05", "q95", "p_positive", *_FACTS, "delay"]
    known = np.reshape([one.rows[row] for one in facts], (-1, len(_FACTS)))
    columns = dict(zip(names, [*results.T[:4], *known.T, results.T[4]], strict=True))
    fixed = np.array([edge.fixed for edge in edges], dtype=bool)
    for name in ("mean", "q05", "q95"):
        columns[f"words_{name}"] = np.where(fixed, columns[name], columns[f"words_{name}"])
    flags = {name: columns[name].astype(bool) for name in ("conflict", "words_only")}
    ends = {end: pd.array([getattr(edge, end) for edge in edges], dtype="str") for end in ("cause", "effect")}
    return pd.DataFrame(ends | columns | flags)
