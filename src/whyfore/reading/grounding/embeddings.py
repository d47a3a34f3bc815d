"""Match by meaning the phrases that share no term with the vocabulary.

Embeddings put opposites side by side ("food security" is at 0.82 from "food insecurity"), so rules have the last word.
"""

import re
from functools import cache

import numpy as np
from numpy.typing import NDArray

from whyfore.reading import lexicon
from whyfore.reading.grounding.encoder import encode
from whyfore.reading.grounding.targets import Targets, agreement
from whyfore.reading.grounding.terms import Term, are_contraries, term_of
from whyfore.reading.grounding.vocabulary import Grounding

LEAST_SIMILARITY = 0.55
_LEAST_IF_HELD = 0.4  # an ontology's term that the phrase holds, though not as its head
_SAME_HEAD = 0.15  # "production" is more like "crop production" than "production practices"
_CANDIDATES = 8
_MOST_HARM_GAP = 0.15
# Where a thing came from and when would draw it to the wrong concept: "flood-related costs" are no kind of flood.
_ORIGIN = re.compile(r"\b(?:\w+-(?:related|induced|driven|linked)|new|newer|latest) (?=\w)")


def by_meaning(phrases: list[str], tiers: list[Targets]) -> dict[str, Grounding]:
    """The nearest term for each phrase that has one near enough, and with no doubt about its sign.

    Similarity is the mean of two cosines, to the term and to the centre of all its concept's terms, so that one stray
    example ("first aid") does not draw a phrase ("aid") into a concept that is otherwise far from it.
    """
    targets = [target for tier in tiers for target in tier.all if target.how != "own"]
    if not phrases or not targets:
        return {}
    terms = [term_of(_ORIGIN.sub("", phrase)) for phrase in phrases]
    terms = [term if term.roots else term_of(phrase) for term, phrase in zip(terms, phrases, strict=True)]
    wordings = encode([target.term.text for target in targets])
    _, owners = np.unique([target.concept for target in targets], return_inverse=True)
    centres = np.zeros((owners.max() + 1, wordings.shape[1]), dtype=np.float32)
    np.add.at(centres, owners, wordings)
    centres /= np.linalg.norm(centres, axis=1, keepdims=True)
    anchors = (wordings + centres[owners]) / 2
    axis, heads = _harm_axis(), np.array([target.term.roots[-1] for target in targets])
    found = {}
    for phrase, term, vector in zip(phrases, terms, encode([term.text for term in terms]), strict=True):
        similarities = anchors @ vector
        merits = similarities + _SAME_HEAD * (heads == term.roots[-1])
        for index in np.argsort(-merits, kind="stable")[:_CANDIDATES]:
            target, similarity = targets[index], similarities[index]
            held = target.how == "ontology" and set(target.term.roots) <= set(term.roots)
            if merits[index] < (_LEAST_IF_HELD if held else LEAST_SIMILARITY):
                continue
            harm_gap = abs(float(axis @ (vector - wordings[index])))
            if (held or _point_alike(term, target.term)) and (sign := _sign(term, target.term, harm_gap)):
                flipped, detail = sign * target.sign * term.direction < 0, f"{target.wording}, {similarity:.2f}"
                found[phrase] = Grounding(phrase, target.concept, flipped, "embedding", detail)
                break
    return found


def _sign(term: Term, other: Term, harm_gap: float) -> int:
    """+1 if the two run together, -1 if they are known opposites, and 0 if they might be opposites."""
    if are_contraries(term, other) or term.spoilt != other.spoilt:
        return 0
    if agreement(term, other) < 0:
        return -1
    harms = (term.valence < 0) + (other.valence < 0)
    # A head may undo its modifier, as in "conflict resolution".
    about = any(one.roots[-1] in two.roots[:-1] and two.valence < 0 for one, two in ((term, other), (other, term)))
    unlike = harm_gap > _MOST_HARM_GAP or harms == 1 or (not harms and term.polarity != other.polarity)
    return 0 if unlike or (about and lexicon.valence(term.words[-1:]) != lexicon.valence(other.words[-1:])) else 1


def _point_alike(term: Term, other: Term) -> bool:
    """Nearness is no proof: "creditors" is as near to "debtors" as to "lenders", and "dirty fuel" to "clean fuel".

    So one must only add modifiers to the other, or the words in which they differ must be both good or both bad.
    """
    if term.polarity != other.polarity and agreement(term, other) < 0:
        return True
    if set(term.roots) <= set(other.roots) or set(other.roots) <= set(term.roots):
        return term.roots[-1] == other.roots[-1]  # a new head may undo the rest, as in "tax relief"
    ours, theirs = (
        [word for word in one.words if word not in two.words] for one, two in ((term, other), (other, term))
    )
    return lexicon.valence(ours) * lexicon.valence(theirs) > 0


@cache
def _harm_axis() -> NDArray[np.float32]:
    """The direction from good things to bad ones, along which opposites differ and synonyms do not."""
    axis = encode(sorted(lexicon.BAD)).mean(axis=0) - encode(sorted(lexicon.GOOD)).mean(axis=0)
    return np.asarray(axis / np.linalg.norm(axis), dtype=np.float32)
