"""Match by meaning the phrases that share no term with the vocabulary.

Embeddings place opposites side by side ("food security" is at 0.82 from "food insecurity"), so rules have the last word.
"""

import numpy as np

from whyfore.reading.grounding.encoder import encode
from whyfore.reading.grounding.targets import Target, Targets, agreement
from whyfore.reading.grounding.terms import Term, are_contraries, term_of
from whyfore.reading.grounding.vocabulary import Grounding

LEAST_SIMILARITY = 0.6
_CANDIDATES = 8


def by_meaning(phrases: list[str], tiers: list[Targets]) -> dict[str, Grounding]:
    """The nearest term for each phrase that has one near enough, and with no doubt about its sign."""
    targets = [target for tier in tiers for target in tier.all if target.how != "own"]
    if not phrases or not targets:
        return {}
    terms = [term_of(phrase) for phrase in phrases]
    wordings = encode([target.term.text for target in targets])
    found = {}
    for phrase, term, vector in zip(phrases, terms, encode([term.text for term in terms]), strict=True):
        similarities = wordings @ vector
        for index in np.argsort(-similarities, kind="stable")[:_CANDIDATES]:
            target, similarity = targets[index], similarities[index]
            if similarity >= LEAST_SIMILARITY and (sign := _sign(term, target)):
                flipped = sign * target.sign * term.direction < 0
                found[phrase] = Grounding(
                    phrase, target.concept, flipped, "embedding", f"{target.wording}, {similarity:.2f}"
                )
                break
    return found


def _sign(term: Term, target: Target) -> int:
    """+1 if the two run together, -1 if they are known opposites, and 0 if they might be opposites."""
    other = target.term
    if are_contraries(term, other):
        return 0
    if agreement(term, other) < 0:
        return -1
    harms = (term.valence < 0) + (other.valence < 0)
    return 0 if harms == 1 or (not harms and term.polarity != other.polarity) else 1
