"""Names that are one slip of the fingers apart."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from whyfore.graph.stated import name_key

_SHORTEST_WORD = 5


class Spellings:
    """Known names, indexed by what is left when a letter is taken out. Two that share such a form differ by a slip.

    Short words, numbers and first letters tell real names apart: "male" and "mule", "zone1", "rain" and "grain".
    """

    def __init__(self, known: Iterable[str]) -> None:
        self._by_form: defaultdict[str, set[str]] = defaultdict(set)
        for name in known:
            for form in _forms(name):
                self._by_form[form].add(name)

    def likely_meant(self, name: str) -> str | None:
        """Another known name with one letter more, less, changed or moved."""
        return min({other for form in _forms(name) for other in self._by_form.get(form, ())} - {name}, default=None)


def _forms(name: str) -> Iterator[str]:
    words = name_key(name).split()
    yield " ".join(words)
    for place, word in enumerate(words):
        if len(word) >= _SHORTEST_WORD and word.isalpha():
            for cut in range(1, len(word)):
                yield " ".join([*words[:place], word[:cut] + word[cut + 1 :], *words[place + 1 :]])
