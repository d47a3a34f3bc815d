"""Whole clauses read as things that change: "prices rose" is prices, up."""

from dataclasses import replace
from itertools import takewhile

from whyfore.reading import changes, lexicon
from whyfore.reading.changes import Change
from whyfore.reading.factors import Factor, is_setting, level_of
from whyfore.reading.inflection import inflected, listed
from whyfore.reading.rules.cues import EVENTS
from whyfore.reading.rules.phrases import amount_in, factors_after
from whyfore.reading.rules.subjects import subject_of
from whyfore.reading.rules.syntax import BE, HAVE, NEGATIONS, SUBORDINATORS, Syntax

LINKING = BE | inflected("remain stay become get seem") | listed("became got")
_HAPPENS = listed("began begun broke broken") | inflected(
    """occur happen continue persist exist emerge arise begin start report observe record expect spread erupt
    anticipate forecast see develop come break strike"""
)
_UNDERGOES = HAVE | inflected("face experience see suffer report receive show record develop get")
_LIKELIHOODS = listed("likely possible probable common widespread present")
_LEVELS = {"above": Change.UP, "below": Change.DOWN, "up": Change.UP, "down": Change.DOWN}
_MANNERS = {
    "poorly": Change.WORSE,
    "badly": Change.WORSE,
    "well": Change.BETTER,
    "more": Change.UP,
    "less": Change.DOWN,
}
_EASE = dict.fromkeys(["difficult", "hard", "harder", "impossible"], Change.DOWN)
_EASE |= dict.fromkeys(["easy", "easier", "possible"], Change.UP)
_DENIALS = NEGATIONS | inflected("fail") | listed("no unlikely unable")
_SETTING_PREPOSITIONS = ("in", "during", "between", "across", "than", "through", "since", "until")
_CLAUSE_WORDS = 7


def is_denied(syntax: Syntax, verb: int) -> bool:
    """Whether the group of `verb` holds a negation, as in "does not", "no longer", "is unlikely to" or "failed to"."""
    words = syntax.lead_in(verb)
    denials = sum(word in _DENIALS for word in words)
    return denials > 0 and bool((denials - ("only" in words or "just" in words)) % 2)


def size_near(syntax: Syntax, verb: int, end: int) -> str | None:
    """The size that an adverb gives to `verb`, from its group or from the words up to `end`."""
    after = [syntax.low[i] for i in range(verb + 1, end) if not syntax[i + 1].tag.startswith(("JJ", "VBN", "IN"))]
    words = [*syntax.lead_in(verb), *syntax.low[verb + 1 : min(verb + 2, end)], *after]
    words += [
        syntax.low[i] for i in range(verb + 1, end) if syntax.low[i].endswith("ly") and syntax.is_preposition(i + 1)
    ]
    return next((changes.SIZE_ADVERBS[word] for word in words if word in changes.SIZE_ADVERBS), None)


def clause_end(syntax: Syntax, start: int) -> int:
    """Where the words that complete a verb end."""
    for index in range(start, len(syntax)):
        word, signal = syntax[index], syntax.signal_at(index)
        cue = signal and signal.cue.kind in ("preposition", "reason", "condition", "result")
        next_verb = word.tag == "CC" and syntax.is_verb(syntax.onward(index + 1))
        if cue or next_verb or word.tag in (",", ".", ":") or word.low in SUBORDINATORS:
            return index
    return len(syntax)


def clause_factors(syntax: Syntax, verb: int, subjects: list[Factor] | None = None) -> list[Factor]:
    """What the clause of `verb` says has changed. Failing that, its own words."""
    subjects = subject_of(syntax, verb) if subjects is None else subjects
    end = clause_end(syntax, verb + 1)
    denied = is_denied(syntax, verb) or syntax[verb + 1].low in NEGATIONS
    things = [thing for thing in _changed(syntax, verb, end, subjects) if thing.text.lower() not in lexicon.PRONOUNS]
    amount = amount_in(syntax, verb, end)
    things = [replace(thing, amount=amount or thing.amount) for thing in things] or _quoted(syntax, verb, end, subjects)
    return [thing.changed(Change.PREVENTED) for thing in things] if denied else things


def eased_action(syntax: Syntax, start: int) -> list[Factor]:
    """The action in "difficult for farmers to sell grain", which is then less, or in "easier to", more."""
    quality = syntax.onward(start + (syntax[start].low in ("more", "less")))
    quality -= syntax[quality - 1].low in _EASE  # "harder" may be tagged as an adverb
    end = clause_end(syntax, quality)
    to = next((at for at in range(quality, end) if syntax[at].low == "to" and syntax[at + 1].tag == "VB"), None)
    if syntax[quality].low not in _EASE or to is None or "it" not in syntax.low[max(start - 5, 0) : start]:
        return []
    doers = syntax.low.index("for", quality) + 1 if "for" in syntax.low[quality:to] else to
    doer = Factor(tuple(word.text for word in syntax.words[doers:to] if word.low not in lexicon.DETERMINERS))
    less = Change.DOWN if "less" in syntax.low[start:quality] else None
    actions = _quoted(syntax, to + 1, clause_end(syntax, to + 2), [doer])
    return [each.changed(_EASE[syntax[quality].low]).changed(less) for each in actions if each.words[1:]]


def _changed(syntax: Syntax, verb: int, end: int, subjects: list[Factor]) -> list[Factor]:
    word, after = syntax[verb].low, syntax.onward(verb + 1)
    size = size_near(syntax, verb, end)
    objects = []
    if not syntax.is_passive(verb) and not syntax.is_preposition(after) and any(map(syntax.is_noun, range(after, end))):
        objects = [
            each for each in factors_after(syntax, after) if not is_setting(each.words) and each.head != "percent"
        ]
    existential = word in LINKING and syntax[syntax.before(syntax.group_start(verb))].low == "there"
    if existential or (objects and word in _UNDERGOES):
        return [each.changed(Change.PREVENTED if syntax[after].low == "no" else None) for each in objects]
    if word in _HAPPENS and syntax[verb + 1].tag == "VBG" and not objects and all(each.is_actor for each in subjects):
        return []  # people who "begin sowing" have not themselves begun
    if word in EVENTS:
        undergoers = objects if objects and syntax.signal_at(verb) else subjects
        return [Factor((EVENTS[word], "of", *each.words)) for each in undergoers]
    if (
        objects
        and word not in changes.VERBS
        and word not in LINKING
        and syntax[verb + 1].low in ("more", "less", "fewer")
    ):
        return [replace(each, words=(word, *each.words)) for each in objects]  # "herders sell more animals"
    if word in LINKING and (eased := eased_action(syntax, verb + 1)):
        return eased
    if word in LINKING:
        if priced := next((each for each in syntax.low[verb + 1 : min(end, verb + 4)] if each in changes.PRICED), None):
            less = Change.DOWN if "less" in syntax.low[verb + 1 : verb + 4] else None
            return [each.graded(priced).changed(less, size) for each in subjects if not each.is_actor]
        change, objects = _level_after(syntax, verb, end), []
        happens = bool(_LIKELIHOODS.intersection(syntax.low[verb + 1 : verb + 3]))
    else:
        particle = changes.PARTICLES.get(syntax[verb + 1].low)
        change = particle or changes.VERBS.get(word)
        scarce = syntax.is_passive(verb) and any(each.moves for each in subjects)  # "little aid was distributed"
        happens = scarce or (word in _HAPPENS and not objects)
        if not change and not objects and (manner := _MANNERS.get(syntax[verb + 1].low)):
            acted = manner in (Change.UP, Change.DOWN)  # "households spend less"
            return [replace(each, words=(*each.words, *[word] * acted)).changed(manner) for each in subjects]
    return [each.changed(change, size) for each in objects or subjects] if change or happens else []


def _level_after(syntax: Syntax, verb: int, end: int) -> Change | None:
    """The level in "remain well below average" or "were 20 percent higher"."""
    for index in range(verb + 1, min(end, verb + 7)):
        word, following = syntax[index].low, syntax[index + 1]
        if word in ("more", "less") and following.tag == "JJ":
            level = _level(following.low) or (Change.UP if following.low in ("likely", "common", "frequent") else None)
            return level if word == "more" else Change.DOWN if level is Change.UP else None
        if level := _level(word):
            return None if syntax.is_noun(index + 1) and word not in _LEVELS else level
        if syntax.is_verb(index) or (syntax.is_noun(index) and not lexicon.is_number(word) and word != "percent"):
            break
    return None


def _level(word: str) -> Change | None:
    return _LEVELS.get(word) or level_of(word)


def _quoted(syntax: Syntax, verb: int, end: int, subjects: list[Factor]) -> list[Factor]:
    """The clause's first words, without its place and time."""
    said = [word.text for word in syntax.words[verb:end] if word.low not in NEGATIONS and word.low[0].isalnum()]
    cut = next((place for place, word in enumerate(said) if place > 1 and word in _SETTING_PREPOSITIONS), len(said))
    said = said[: min(cut, _CLAUSE_WORDS)]
    while said and (said[-1] in lexicon.PREPOSITIONS or said[-1] in lexicon.DETERMINERS or said[-1] in ("and", "or")):
        said.pop()
    names = [list(takewhile(lambda word: word not in lexicon.PREPOSITIONS, each.words)) for each in subjects[:1]]
    return [Factor((*name[-3:], *said), clause=True) for name in names]
