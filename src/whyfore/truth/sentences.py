"""Which sentences are copies of one another."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from math import ceil

# Two sentences are copies when they share this part of the longer one's pairs of neighbouring words, or when one
# stands whole inside the other, as a quotation does.
_SHARED = 0.7
# Short sentences are alike by chance, so they must be the same word for word.
_LEAST_PAIRS = 7


def linked(count: int, bonds: Iterable[tuple[int, Hashable]]) -> list[int]:
    """Join items 0 to count − 1 wherever two have a bond with the same key. Gives each item's lowest companion."""
    parent = list(range(count))

    def root(item: int) -> int:
        while parent[item] != item:
            parent[item] = parent[parent[item]]
            item = parent[item]
        return item

    first: dict[Hashable, int] = {}
    for item, key in bonds:
        ends = root(item), root(first.setdefault(key, item))
        parent[max(ends)] = min(ends)
    return [root(item) for item in range(count)]


def originals(sentences: Sequence[str]) -> list[int]:
    """For each sentence, the position of the first of its copies. Case, punctuation and light edits are ignored."""
    words = [tuple(re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold())) for text in sentences]
    first = {wording: place for place, wording in reversed(list(enumerate(words))) if wording}
    bonds: list[tuple[int, Hashable]] = [(place, wording) for place, wording in enumerate(words) if wording]
    bonds += [(first[one], other) for one, other in _near_copies(list(first))]
    return linked(len(sentences), bonds)


def _near_copies(wordings: list[tuple[str, ...]]) -> Iterable[tuple[tuple[str, ...], tuple[str, ...]]]:
    pairs = {wording: set(pairwise(wording)) for wording in wordings}
    frequency = Counter(pair for held in pairs.values() for pair in held)
    holders: defaultdict[tuple[str, str], list[tuple[str, ...]]] = defaultdict(list)
    for wording in sorted(wordings, key=lambda wording: len(pairs[wording])):
        own = pairs[wording]
        for shorter in {other for pair in own for other in holders.get(pair, ())}:
            shared = len(own & pairs[shorter])
            if shared >= _LEAST_PAIRS and (shared >= _SHARED * len(own) or shared == len(pairs[shorter])):
                yield wording, shorter
        # A copy must hold one of the rarest pairs, so only those are indexed.
        rarest = sorted(own, key=lambda pair: (frequency[pair], pair))
        for pair in rarest[: len(own) - ceil(_SHARED * len(own)) + 1]:
            holders[pair].append(wording)
