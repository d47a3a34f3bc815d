"""For each edge: what the words say, what the data say, and the result."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr

from whyfore.common.arrays import FloatArray
from whyfore.graph.edge import Edge
from whyfore.graph.priors import SCORES, STRENGTHS, quantile, with_doubt
from whyfore.model.beliefs import DataSay, conflicts
from whyfore.model.dynamics import Dynamics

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


def edge_facts(
    edge: Edge, claims: Sequence[FloatArray], data: DataSay, sampling: Sequence[tuple[float, float]]
) -> EdgeFacts:
    """`claims` and `sampling` (effective draws and R-hat) have one entry for each region."""
    together, tables = data.together(), {}
    ess, rhat = np.array(sampling).T
    rows = []
    for claim, mean, precision, *diagnostics in zip(
        [*claims, claims[0]],
        [*data.means, *together.means],
        [*data.precisions, *together.precisions],
        [*ess, ess.min()],
        [*rhat, rhat.max()],
        strict=True,
    ):
        if id(claim) not in tables:
            masses = with_doubt(claim, edge.sources)
            tables[id(claim)] = masses @ STRENGTHS, quantile(masses, ndtr(SCORES))
        words_mean, table = tables[id(claim)]
        telling = DataSay(np.array([mean]), np.array([precision])).telling
        says = (mean, precision**-0.5) if telling else (np.nan, np.nan)
        words = words_mean, *np.interp([-1.6449, 1.6449], SCORES, table)
        rows.append((*diagnostics, *words, *says, conflicts(edge, claim, mean, precision), not data.telling))
    return EdgeFacts(np.array(rows), tables[id(claims[0])][1])


def edge_table(edges: Sequence[Edge], facts: Sequence[EdgeFacts], models: Sequence[Dynamics], row: int) -> pd.DataFrame:
    """The result over the draws of `models`, beside one row of each edge's facts."""
    results, delays = [], []
    for edge in edges:
        effects = [model.effect(edge.cause, edge.effect) for model in models]
        draws = np.concatenate([effect.strength for effect in effects], dtype=np.float64)
        results.append((edge.cause, edge.effect, draws.mean(), *np.quantile(draws, [0.05, 0.95]), np.mean(draws > 0)))
        delays.append(np.mean([effect.mean_delay() for effect in effects]))
    table = pd.DataFrame(results, columns=["cause", "effect", "mean", "q05", "q95", "p_positive"])
    table[_FACTS] = np.reshape([one.rows[row] for one in facts], (-1, len(_FACTS)))
    table = table.astype({"conflict": bool, "words_only": bool}).assign(delay=np.array(delays))
    fixed = np.array([edge.fixed for edge in edges], dtype=bool)
    for name in ("mean", "q05", "q95"):
        table[f"words_{name}"] = table[f"words_{name}"].mask(fixed, table[name])
    return table
