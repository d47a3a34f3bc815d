"""Names that are one slip of the fingers apart."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from whyfore.graph.stated import name_key

_SHORTEST_WORD = 5


class Spellings:
    """Known names, indexed by what is left when a letter is taken out. Two that share such a form differ by a slip.

    Numbers and first letters tell real names apart, as in "zone1" and "grain". So does any letter of a short word, as
    in "male" and "mule", so there only a change of order counts.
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
        for form in _word_forms(word) if word.isalpha() else ():
            yield " ".join([*words[:place], form, *words[place + 1 :]])


def _word_forms(word: str) -> list[str]:
    if len(word) < _SHORTEST_WORD:
        return [word[0] + "".join(sorted(word[1:])) + "?"] if len(word) == _SHORTEST_WORD - 1 else []
    return [word[:cut] + word[cut + 1 :] for cut in range(1, len(word))]
