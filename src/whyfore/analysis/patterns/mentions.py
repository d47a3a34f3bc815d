"""Which concepts each passage of the reports speaks of."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from zlib import crc32

import numpy as np

from whyfore.analysis.patterns.signs import Signs
from whyfore.common.errors import InputError
from whyfore.graph.graph import Graph

_PASSAGE_SENTENCES, _FEWEST_PASSAGES, _FEWEST_MENTIONS, _MOST_CONCEPTS = 8, 12, 3, 80


def mentions(graph: Graph) -> tuple[Signs, list[str]]:
    """A sign for each concept that is mentioned often enough, and the document of each passage.

    A long document is cut into passages of a few causal sentences; otherwise its length would be the main theme.
    """
    sentences: dict[str, dict[object, set[str]]] = defaultdict(lambda: defaultdict(set))
    edges = [*graph.edges, *(left.edge for left in graph.left_out)]
    said = [(one.statement, edge) for edge in edges for one in edge.evidence]
    # Documents come in scrambled order, or a folder sorted by topic would look like one long spell of each theme.
    said.sort(key=lambda pair: (crc32(pair[0].document.encode(errors="replace")), pair[0].span or (0, 0)))
    for statement, edge in said:
        sentences[statement.document][statement.sentence] |= {edge.cause, edge.effect}
    passages = [(name, concepts) for name, found in sentences.items() for concepts in _passages(list(found.values()))]
    counts = Counter(concept for _, concepts in passages for concept in sorted(concepts))
    names = tuple(sorted(name for name, count in counts.most_common(_MOST_CONCEPTS) if count >= _FEWEST_MENTIONS))
    if len(passages) < _FEWEST_PASSAGES or len(names) < 2:
        raise InputError(
            f"Themes need at least {_FEWEST_PASSAGES} documents or passages, and two concepts that {_FEWEST_MENTIONS} "
            f"of them mention. The reports give {len(passages)} and {len(names)}. Add more reports."
        )
    values = np.array([[[name in concepts for name in names] for _, concepts in passages]], np.float64)
    return Signs(names, names, values), [document for document, _ in passages]


def _passages(sentences: list[set[str]]) -> Iterable[set[str]]:
    for part in np.array_split(np.arange(len(sentences)), max(round(len(sentences) / _PASSAGE_SENTENCES), 1)):
        yield set().union(*(sentences[place] for place in part))
