"""Match phrases to the vocabulary, and merge those that match nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from whyfore.reading.grounding.targets import Target, Targets, tiers_of
from whyfore.reading.grounding.terms import Term, term_of, why_no_concept
from whyfore.reading.grounding.vocabulary import Grounding, Vocabulary


def ground(phrases: Iterable[str], vocabulary: Vocabulary | None = None) -> dict[str, Grounding]:
    """The grounding of each phrase. Pass every mention: merged phrases take the name of the commonest.

    >>> ground(["lack of rain", "rainfall", "rainfall"])["lack of rain"]
    Grounding(phrase='lack of rain', concept='rainfall', flipped=True, how='synonym', detail='rainfall')
    """
    vocabulary = vocabulary or Vocabulary()
    mentions = Counter(phrases)
    tiers = tiers_of(vocabulary)
    ignored = {term_of(phrase).stems for phrase in vocabulary.ignore}
    found: dict[str, Grounding] = {}
    for phrase in mentions:
        term = term_of(phrase)
        if term.stems and term.stems in ignored:
            found[phrase] = Grounding(phrase, None, how="left out", detail="you asked to ignore it")
        elif grounding := _by_words(phrase, tiers):
            found[phrase] = grounding
        elif reason := why_no_concept(term):
            found[phrase] = Grounding(phrase, None, how="left out", detail=reason)
    if vocabulary.embeddings:
        from whyfore.reading.grounding.embeddings import by_meaning

        found |= by_meaning([phrase for phrase in mentions if phrase not in found], tiers)
    unmatched = {phrase: count for phrase, count in mentions.items() if phrase not in found}
    found |= {grounding.phrase: grounding for grounding in _own_concepts(unmatched)}
    return {phrase: found[phrase] for phrase in mentions}


def _by_words(phrase: str, tiers: list[Targets]) -> Grounding | None:
    """The user's terms win. After them, a term that is the whole phrase beats one that is only its head."""
    readings = term_of(phrase, whole=True), term_of(phrase)
    users, *others = tiers
    attempts = [(users, True), (users, False), *((tier, exact) for exact in (True, False) for tier in others)]
    for tier, exact in attempts:
        matches = [(match, term) for term in readings[not exact :] if (match := tier.best(term, exact))]
        if matches:
            (target, sign), term = matches[0]
            return _grounded(phrase, term, target, sign)
    return None


def _grounded(phrase: str, term: Term, target: Target, sign: int) -> Grounding:
    grounding = Grounding(phrase, target.concept, sign * term.direction < 0, target.how, target.wording)
    return replace(grounding, how="opposite") if sign < 0 and target.how in ("name", "alias") else grounding


def _own_concepts(mentions: dict[str, int]) -> Iterator[Grounding]:
    groups: defaultdict[frozenset[str], list[str]] = defaultdict(list)
    for phrase in mentions:
        groups[frozenset(term_of(phrase).roots)].append(phrase)
    for group in groups.values():
        uses: Counter[str] = Counter()
        for phrase in group:
            uses[term_of(phrase).text] += mentions[phrase]
        chief = min(map(term_of, group), key=lambda term: (-uses[term.text], len(term.text), term.text))
        for phrase in group:
            term = term_of(phrase)
            flipped = term.direction * term.polarity * chief.polarity < 0
            if term.text == chief.text:
                yield Grounding(phrase, chief.text, flipped)
            else:
                yield Grounding(phrase, chief.text, flipped, "synonym", chief.text)
