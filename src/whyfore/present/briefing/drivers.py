"""The briefing's account of each edge."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from markupsafe import Markup

from whyfore.graph.edge import Edge, Evidence
from whyfore.graph.graph import Graph
from whyfore.model.fitted import Fit
from whyfore.present.charts import strength_svg
from whyfore.present.drawing import fitted_rows
from whyfore.present.edges import EdgeWords, edge_words

_SIDES = {1: "Says it raises", -1: "Says it lowers", 0: "Says it has no effect", None: "Gives no direction"}


@dataclass(frozen=True)
class Card:
    """`sides` holds the edge's sentences by what they say, the side that the words settled on first."""

    id: str
    edge: Edge
    row: Mapping[str, Any]
    words: EdgeWords
    chart: Markup
    sides: Mapping[str, Sequence[Evidence]]


def edge_cards(fit: Fit, targets: Sequence[str]) -> list[Card]:
    """The edges into the `targets`, which are concepts, and then the rest; each group from the strongest down."""
    rows = sorted(fitted_rows(fit).values(), key=lambda row: (row["effect"] not in targets, -abs(row["mean"])))
    ends = [abs(row[name]) for row in rows for name in ("q05", "q95", "words_q05", "words_q95")]
    reach, cards = max(1.0, float(np.quantile(ends or [0], 0.95)), *(1.2 * abs(row["mean"]) for row in rows)), []
    for number, row in enumerate(rows, 1):
        edge = fit.graph.edge(row["cause"], row["effect"])
        cards.append(Card(f"link-{number}", edge, row, edge_words(fit, row), strength_svg(row, reach), sides(edge)))
    return cards


def doubtful(cards: Sequence[Card], graph: Graph, targets: Sequence[str]) -> dict[str, list[Card]]:
    """The flagged edges that bear on the targets, by what is wrong."""
    bearing = {name for target in targets if target in graph.concepts for name in graph.upstream(target).concepts}
    flags = {"The data disagree with the words on": "conflict", "Words are the only evidence for": "words_only"}
    found = {text: [c for c in cards if c.row[flag] and c.edge.effect in bearing] for text, flag in flags.items()}
    return {text: flagged for text, flagged in found.items() if flagged}


def sides(edge: Edge) -> dict[str, list[Evidence]]:
    sides: dict[int | None, dict[tuple[str, str], Evidence]] = {sign: {} for sign in (edge.polarity or 1, *_SIDES)}
    for one in sorted(edge.evidence, key=lambda one: (one.statement.hedged, -one.weight, len(one.statement.sentence))):
        sides[one.sign].setdefault((one.statement.document, one.statement.sentence), one)
    return {_SIDES[sign]: list(found.values()) for sign, found in sides.items() if found}
