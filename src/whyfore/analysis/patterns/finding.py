"""Patterns and themes, described in the study's own names."""

from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd

from whyfore.analysis.patterns.combinations import Combination, Found, find_combinations, rates
from whyfore.analysis.patterns.mentions import mentions
from whyfore.analysis.patterns.signs import Signs
from whyfore.analysis.patterns.unusual import Calendar, unusual_values
from whyfore.graph.graph import Graph
from whyfore.indicators import Indicators
from whyfore.indicators.calendar import period_label

CAUTION = (
    "Patterns describe what goes together in the data. They are not causes: "
    '"suppresses" means only that one is rarer when the other is present.'
)
_MOST_NAMED, _SURE = 3, 0.8


@dataclass(frozen=True, eq=False)
class Patterns:
    """What recurs, where, and what it comes with or suppresses.

    table
        Each `pattern` with its `description`, its `share` of rows, its `support` among the draws (NaN for a counted
        pair), its `coincidence` in standard deviations beyond chance, and words on `where` and, for indicators, `when`.
    signs
        How often each of a pattern's signs shows `inside` it and `outside` it.
    occurrences
        For indicators, each spell: `region`, `start`, `end`, `periods`. For themes, each `document` and its `passages`.
    relations
        A pattern "suppresses" or "comes with" an `other` pattern or sign, which shows at these rates.
    dismissed
        How many more combinations were found that chance could explain.
    agreement
        A warning that names the patterns with low support, or "".
    """

    table: pd.DataFrame
    signs: pd.DataFrame
    occurrences: pd.DataFrame
    relations: pd.DataFrame
    dismissed: int
    agreement: str


def find_patterns(
    data: Indicators,
    *,
    step: str | None = None,
    threshold: float = 1.0,
    seed: int = 1,
    executor: Executor | None = None,
) -> Patterns:
    """Combinations of unusual values that recur over regions and periods.

    A value is unusual if it lies over `threshold` standard deviations from its own series' trend and season.
    """
    signs, calendar = unusual_values(data, step, threshold)
    found = find_combinations(signs, seed, executor)
    named = _named("P", found)
    spells = pd.DataFrame(
        [(name, *spell) for name, one in named.items() for spell in _spells(signs, calendar, one)],
        columns=["pattern", "region", "start", "end", "periods"],
    )
    by_pattern = [spells[spells["pattern"] == name] for name in named]
    where = [_commonest(one["periods"].groupby(one["region"]).sum()) for one in by_pattern]
    return _described(signs, found, named, spells, where=where, when=[_when(one) for one in by_pattern])


def find_themes(graph: Graph, *, seed: int = 1, executor: Executor | None = None) -> Patterns:
    """Concepts that the reports' causal sentences keep mentioning together, whether or not the graph keeps them."""
    signs, documents = mentions(graph)
    found = find_combinations(signs, seed, executor)
    named = _named("T", found)
    counts = {name: pd.Series(documents)[one.presence > 0.5].value_counts() for name, one in named.items()}
    occurrences = pd.DataFrame(
        [(name, *entry) for name, count in counts.items() for entry in count.items()],
        columns=["pattern", "document", "passages"],
    )
    return _described(signs, found, named, occurrences, where=[_commonest(count) for count in counts.values()])


def _named(letter: str, found: Found) -> dict[str, Combination]:
    return {f"{letter}{number}": one for number, one in enumerate(found.combinations, start=1)}


def _described(
    signs: Signs, found: Found, named: dict[str, Combination], occurrences: pd.DataFrame, **words: list[str]
) -> Patterns:
    table, shown, relations = [], [], _relations(found, named)
    for name, one in named.items():
        inside, outside = rates(signs.rows, one.presence)
        description = ", ".join(signs.names[sign] for sign in one.shown)
        table.append((name, description, (one.presence > 0.5).mean(), one.support, one.coincidence))
        shown += [(name, signs.names[sign], inside[sign], outside[sign]) for sign in one.shown]
        relations += [(name, "suppresses", signs.names[sign], inside[sign], outside[sign]) for sign in one.rarer]
    return Patterns(
        pd.DataFrame(table, columns=["pattern", "description", "share", "support", "coincidence"]).assign(**words),
        pd.DataFrame(shown, columns=["pattern", "sign", "inside", "outside"]),
        occurrences,
        pd.DataFrame(relations, columns=["pattern", "relation", "other", "inside", "outside"]),
        found.dismissed,
        _agreement(named),
    )


def _agreement(named: dict[str, Combination]) -> str:
    unsure = [name for name, one in named.items() if one.support < _SURE]
    return (
        f"The chains differ on {', '.join(unsure)}, so another seed may group those signs differently."
        if unsure
        else ""
    )


def _relations(found: Found, named: dict[str, Combination]) -> list[tuple[str, str, str, float, float]]:
    """Links between patterns that a category of the model shows and the plain counts bear out."""
    if found.fit is None:
        return []
    links = found.fit.links.merge(
        found.fit.links.query("effect == 'carries'"), on="category", suffixes=("", "_carried")
    )
    linked = set(zip(links["feature_carried"], links["effect"], links["feature"], strict=True))
    relations = []
    for (name, one), (other, two) in permutations(named.items(), 2):
        inside, outside = (
            float(rate[0]) for rate in rates(np.where(two.presence[:, None] > 0.5, 1.0, 0.0), one.presence)
        )
        if (one.feature, "inhibits", two.feature) in linked and inside < outside / 2:
            relations.append((name, "suppresses", other, inside, outside))
        elif (one.feature, "carries", two.feature) in linked and inside > 1.5 * outside and name < other:
            relations.append((name, "comes with", other, inside, outside))
    return relations


def _spells(signs: Signs, calendar: Calendar, one: Combination) -> list[tuple[str | None, str, str, int]]:
    """Unbroken runs of periods in which a region likely has the pattern."""
    present = np.zeros(signs.known.shape, np.int8)
    present[signs.known] = one.presence > 0.5
    edges = np.diff(present, prepend=0, append=0)

    def label(time: int) -> str:
        return period_label(calendar.first + time, calendar.step, calendar.weeks52)

    starts, stops = np.argwhere(edges > 0).tolist(), np.nonzero(edges < 0)[1].tolist()
    return [
        (calendar.regions[place], label(start), label(stop - 1), stop - start)
        for (place, start), stop in zip(starts, stops, strict=True)
    ]


def _commonest(counts: pd.Series) -> str:
    named = ", ".join(f"{name} ({count})" for name, count in counts.nlargest(_MOST_NAMED).items())
    return named + (f" and {len(counts) - _MOST_NAMED} more" if len(counts) > _MOST_NAMED else "")


def _when(spells: pd.DataFrame) -> str:
    """The longest spell and the latest."""

    def dates(spell: pd.Series) -> str:
        place = f" in {spell['region']}" if pd.notna(spell["region"]) else ""
        return str(spell["start"] if spell["periods"] == 1 else f"{spell['start']} to {spell['end']}") + place

    longest, latest = (dates(spells.sort_values(keys).iloc[-1]) for keys in (["periods", "end"], ["end", "periods"]))
    return f"{len(spells)} spells; longest {longest}; latest {latest}" if len(spells) > 1 else f"once, {latest}"
