"""How large a change each adjective means, in standard deviations, as a density on the log scale.

The table that ships is computed from the crowd's responses in Sharp, Paul, Nagesh, Bell and Surdeanu, "Grounding
Gradable Adjectives through Crowdsourcing" (LREC 2018), by `python -m whyfore.graph.adjectives RESPONSES.csv`.
"""

import json
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from whyfore.common.arrays import FloatArray
from whyfore.common.errors import InputError, unknown_name
from whyfore.common.files import write_text
from whyfore.common.tables import read_table

LOG_SIZES = np.linspace(-6, 3, 61)
_TABLE = Path(__file__).with_name("adjectives.json")
_POOL = ""
_NARROWEST = 0.15
_FEWEST_RESPONSES = 3
# The survey ranks the first two below "moderate", and lacks the others.
SAME_AS = {
    "extreme": "severe", "heavy": "large", "drastic": "dramatic", "enormous": "huge", "gradual": "modest",
    "catastrophic": "devastating", "negligible": "insignificant", "minimal": "tiny", "widespread": "extensive",
    "somewhat": "modest", "much": "large", "well": "large", "very": "large", "far": "large",
}  # fmt: skip
# These give a direction or a likelihood, whatever the survey made of them.
NOT_SIZES = frozenset(
    {"poor", "less", "low", "high", "good", "positive", "possible", "likely", "inadequate", "insufficient"}
    | {"disappointing", "short"}
)
_ADVERB_ENDINGS = (("", ""), ("ly", ""), ("ally", ""), ("ily", "y"), ("bly", "ble"), ("lly", "ll"))


@dataclass(frozen=True, eq=False)
class Adjectives:
    """For each adjective, its share of belief at each of LOG_SIZES."""

    masses: Mapping[str, FloatArray]

    @property
    def pool(self) -> FloatArray:
        """For a change whose size is not given: all responses together."""
        return self.masses[_POOL]

    def find(self, words: str | None) -> FloatArray | None:
        """The density of the last word that gives a size, adverbs included."""
        for word in reversed((words or "").casefold().split()):
            for ending, plain in _ADVERB_ENDINGS:
                stem = word.removesuffix(ending) + plain
                if word.endswith(ending) and stem:
                    found = self.masses.get(stem, self.masses.get(SAME_AS.get(stem, stem)))
                    if found is not None:
                        return found
        return None

    def require(self, words: str, where: str) -> FloatArray:
        """Like `find`, for an adjective that the user typed."""
        if (found := self.find(words)) is None:
            raise unknown_name("adjective", words, self.masses.keys() - {_POOL}, where)
        return found


def median_size(masses: FloatArray) -> float:
    """The middle of a density, in standard deviations."""
    return float(np.exp(np.interp(0.5, np.cumsum(masses) - masses / 2, LOG_SIZES)))


def load_adjectives(responses: Path | str | None = None) -> Adjectives:
    """The crowd's densities. A table of your own `responses` (adjective, size) replaces those of its adjectives."""
    if responses is None:
        return _crowd()
    return Adjectives({**_crowd().masses, **estimate(_read_responses(responses))})


def estimate(responses: pd.Series) -> dict[str, FloatArray]:
    """Gaussian kernel density estimates of log size, with Silverman's bandwidth. The index holds the adjectives."""
    return {str(word): _kernel_estimate(np.log(sizes.to_numpy())) for word, sizes in responses.groupby(level=0)}


def _kernel_estimate(logs: FloatArray) -> FloatArray:
    spread = min(logs.std(ddof=1), np.subtract(*np.percentile(logs, [75, 25])) / 1.34)
    bandwidth = max(0.9 * spread * len(logs) ** -0.2, _NARROWEST)
    inside = logs.clip(LOG_SIZES[0], LOG_SIZES[-1])
    masses = np.exp(-0.5 * ((LOG_SIZES[:, None] - inside) / bandwidth) ** 2).sum(axis=1)
    return np.asarray(masses / masses.sum())


def _read_responses(path: Path | str) -> pd.Series:
    table = read_table(path).rename(columns=lambda name: str(name).strip().casefold())
    column = next((name for name in ("size", "respdev") if name in table), None)
    if column is None or "adjective" not in table:
        raise InputError(f"{path}: needs the columns 'adjective' and 'size' (the change in standard deviations).")
    sizes = pd.to_numeric(table[column], errors="coerce")
    wrong = table.index[~(np.isfinite(sizes) & (sizes > 0)) | table["adjective"].isna()]
    if len(wrong):
        raise InputError(f"{path}, line {wrong[0]}: each response needs an adjective and a size above 0.")
    sizes.index = table["adjective"].astype(str).str.normalize("NFKC").str.strip().str.casefold()
    for word, count in sizes.index.value_counts().items():
        if count < _FEWEST_RESPONSES:
            raise InputError(f"{path}: {word!r} needs at least {_FEWEST_RESPONSES} responses, and has {count}.")
    return sizes


@cache
def _crowd() -> Adjectives:
    table = json.loads(_TABLE.read_text(encoding="utf-8"))
    return Adjectives({word: np.array(counts) / sum(counts) for word, counts in table["per_thousand"].items()})


def _write_table(path: str) -> None:
    responses = _read_responses(path)
    masses = {_POOL: _kernel_estimate(np.log(responses.to_numpy())), **estimate(responses)}
    lines = [
        f"{json.dumps(word)}: {json.dumps(np.rint(1000 * mass).astype(int).tolist(), separators=(',', ':'))}"
        for word, mass in masses.items()
        if word not in NOT_SIZES and word not in SAME_AS
    ]
    credit = "Computed from the responses of Sharp et al. (LREC 2018), as published in ml4ai/delphi (Apache-2.0)"
    write_text(_TABLE, f'{{"credit": "{credit}", "per_thousand": {{\n' + ",\n".join(lines) + "\n}}\n")


if __name__ == "__main__":
    _write_table(sys.argv[1])
