"""Subjects of verbs, and whole clauses read as things that change: "prices rose" is prices, up."""

from dataclasses import replace

from whyfore.reading import changes, lexicon
from whyfore.reading.changes import Change
from whyfore.reading.factors import Factor, is_setting, level_of
from whyfore.reading.inflection import inflected, listed
from whyfore.reading.rules.phrases import amount_in, factors_after, factors_before, list_items
from whyfore.reading.rules.syntax import BE, HAVE, NEGATIONS, RAISING, RELATIVES, SUBORDINATORS, Syntax

LINKING = BE | inflected("remain stay become get seem") | listed("became got")
_HAPPENS = inflected(
    """occur happen continue persist exist emerge arise begin start report observe record expect spread erupt
    anticipate forecast see develop come"""
) | listed("began begun")
_UNDERGOES = HAVE | inflected("face experience see suffer report receive show record develop get")
_LIKELIHOODS = listed("likely possible probable common widespread present")
_LEVELS = {"above": Change.UP, "below": Change.DOWN, "up": Change.UP, "down": Change.DOWN, "expensive": Change.UP}
_OPENERS = SUBORDINATORS | listed("that as since once")
_CLAUSE_WORDS = 7


def subject_of(syntax: Syntax, verb: int) -> list[Factor]:
    """What does the action of `verb`, through helpers, conjoined verbs and relative pronouns."""
    start = syntax.group_start(first_conjunct(syntax, verb))
    before = syntax.skip_adverbs(start - 1, -1)
    if syntax[before].low in RELATIVES and syntax.is_noun(before - 1 - (syntax[before - 1].low == ",")):
        return factors_before(syntax, before - (syntax[before - 1].low == ","), syntax[verb].head)
    if syntax[start].tag in ("VBG", "VBN") and syntax.is_noun(before) and syntax[start].dep != "ROOT":
        return factors_before(syntax, before + 1, syntax[start].head)
    if syntax[before].low == "to":
        return factors_before(syntax, before)
    return factors_after(syntax, _subject_start(syntax, start, verb), before + 1)


def first_conjunct(syntax: Syntax, verb: int) -> int:
    """In "limits trade, disrupts farming and blocks aid", the verb "limits"."""
    while True:
        start = syntax.group_start(verb)
        before = syntax.skip_adverbs(start - 1, -1)
        if syntax[before].low == "to" and syntax[before - 1].tag == "CC":
            before -= 1
        joined = syntax[before].tag == "CC" or (syntax[before].low == "," and syntax[verb].dep == "conj")
        listed_on = syntax[before].low == "," and syntax[verb].tag == "VB" and start == verb
        earlier = [other for other in syntax.verbs if other < before and syntax.group_end(other) == other]
        if not (joined or listed_on) or not earlier:
            return verb
        form = _form(syntax, start)
        alike = [other for other in earlier if form in (_form(syntax, other), _form(syntax, syntax.group_start(other)))]
        head = syntax[verb].head
        verb = syntax.group_end(head) if head in alike and head < before - 1 else (alike or earlier)[-1]
        if verb >= start:
            return earlier[-1]


def verb_before(syntax: Syntax, index: int) -> int | None:
    """The main verb of the clause that runs up to `index`."""
    for verb in reversed(syntax.verbs):
        start = syntax.group_start(verb)
        if verb < index and (syntax.is_finite(start) or (syntax.signal_at(verb) and syntax[verb].tag == "VBG")):
            return verb
    return None


def verb_after(syntax: Syntax, index: int) -> int | None:
    """The main verb of the clause that begins at `index`."""
    for verb in syntax.verbs:
        if (
            verb >= index
            and syntax.is_finite(verb)
            and syntax[syntax.skip_adverbs(verb - 1, -1)].low not in ("which", "who")
        ):
            return syntax.group_end(verb)
    return None


def is_denied(syntax: Syntax, verb: int) -> bool:
    """Whether the group of `verb` holds a negation, as in "does not", "no longer", "is unlikely to" or "failed to"."""
    start = syntax.skip_adverbs(syntax.group_start(verb) - 1, -1) + 1
    words = syntax.low[start:verb]
    denials = sum(
        word in NEGATIONS or word in ("no", "unlikely", "unable") or word.startswith("fail") for word in words
    )
    return bool((denials - ("only" in words or "just" in words)) % 2) and denials > 0


def size_near(syntax: Syntax, verb: int, end: int) -> str | None:
    """The size that an adverb gives to `verb`, from its group or from the words up to `end`."""
    start = syntax.skip_adverbs(syntax.group_start(verb) - 1, -1) + 1
    after = [
        index
        for index in range(verb + 1, end)
        if not syntax[index + 1].tag.startswith(("JJ", "VBN")) or index == verb + 1
    ]
    sizes = (
        changes.SIZE_ADVERBS.get(syntax[index].low)
        for index in (*range(start, verb), *after)
        if syntax.is_adverb(index)
    )
    return next(filter(None, sizes), None)


def clause_end(syntax: Syntax, start: int) -> int:
    """Where the words that complete a verb end."""
    for index in range(start, len(syntax)):
        word, signal = syntax[index], syntax.signal_at(index)
        cue = signal and signal.cue.kind in ("preposition", "reason", "condition", "result")
        if (
            cue
            or word.tag in (",", ".", ":")
            or word.low in SUBORDINATORS
            or (word.tag == "CC" and syntax.is_verb(index + 1))
        ):
            return index
    return len(syntax)


def clause_factors(syntax: Syntax, verb: int, subjects: list[Factor] | None = None) -> list[Factor]:
    """What the clause of `verb` says has changed. Failing that, its own words."""
    subjects = subject_of(syntax, verb) if subjects is None else subjects
    word, end = syntax[verb].low, clause_end(syntax, verb + 1)
    after = syntax.skip_adverbs(verb + 1)
    denied = Change.PREVENTED if is_denied(syntax, verb) or syntax[verb + 1].low in NEGATIONS else None
    size, amount = size_near(syntax, verb, end), amount_in(syntax, verb, end)
    objects = (
        [] if syntax.is_passive(verb) or syntax[after].low in lexicon.PREPOSITIONS else factors_after(syntax, after)
    )
    objects = [each for each in objects if not is_setting(each.words) and any(map(syntax.is_noun, range(after, end)))]
    change = changes.PARTICLES.get(syntax[verb + 1].low) or changes.VERBS.get(word)
    if word in LINKING:
        if syntax[syntax.skip_adverbs(syntax.group_start(verb) - 1, -1)].low == "there":
            return [each.changed(denied or (Change.DOWN if syntax[after].low == "no" else None)) for each in objects]
        change, size = _level_after(syntax, verb, end), size or changes.SIZE_ADVERBS.get(syntax[verb + 1].low)
        objects = []
    elif word in _UNDERGOES and objects and word not in changes.VERBS or word.startswith("suffer") and objects:
        return [each.changed(denied or (Change.DOWN if syntax[after].low == "no" else None)) for each in objects]
    elif not change and not objects and syntax[verb + 1].low in ("poorly", "badly", "well"):
        change = Change.BETTER if syntax[verb + 1].low == "well" else Change.WORSE
    happens = (word in _HAPPENS and not objects) or (
        word in LINKING and bool(_LIKELIHOODS & set(syntax.low[verb:end][:3]))
    )
    if change or happens:
        things = [each.changed(change, size).changed(denied) for each in objects or subjects]
        return [replace(each, amount=amount or each.amount) for each in things]
    said = [each.text for each in syntax.words[verb + (word in LINKING) : end] if each.low not in NEGATIONS]
    said = _without_setting(syntax, said[:_CLAUSE_WORDS])
    return [
        replace(each, words=(*each.words[:3], *said), changes=(), state=None, clause=True).changed(denied)
        for each in subjects[:1]
    ]


def is_infinitive_after(syntax: Syntax, start: int) -> int | None:
    """The verb in "families to leave" or "farmers from planting", if the noun phrase at `start` has one."""
    items = list_items(syntax, start)
    end = items[-1][1] if items else start
    return (
        syntax.skip_adverbs(end + 1)
        if syntax[end].low == "to" and syntax.is_verb(syntax.skip_adverbs(end + 1))
        else None
    )


def _form(syntax: Syntax, verb: int) -> str:
    tag = syntax[verb].tag
    return {"VBN": "VBD", "VBP": "VB", "MD": "VBZ"}.get(tag, tag)


def _level_after(syntax: Syntax, verb: int, end: int) -> Change | None:
    """The level in "remain well below average" or "were 20 percent higher"."""
    for index in range(verb + 1, min(end, verb + 7)):
        word = syntax[index].low
        if level := _LEVELS.get(word) or level_of(word):
            if word in ("more", "less") and syntax[index + 1].tag == "JJ":
                inner = _LEVELS.get(syntax[index + 1].low) or level_of(syntax[index + 1].low)
                return inner if word == "more" else Change.DOWN if inner is Change.UP else None
            return None if syntax.is_noun(index + 1) and word not in _LEVELS else level
        if syntax.is_verb(index) or (syntax.is_noun(index) and not lexicon.is_number(word) and word != "percent"):
            return None
    return None


def _without_setting(syntax: Syntax, words: list[str]) -> list[str]:
    cut = next(
        (i for i, word in enumerate(words) if i > 1 and word in ("in", "during", "between", "across", "than")), None
    )
    words = [word for word in words[:cut] if word[0].isalnum()]
    while words and (
        words[-1] in lexicon.PREPOSITIONS or words[-1] in lexicon.DETERMINERS or words[-1] in ("and", "or")
    ):
        words.pop()
    return words


def _subject_start(syntax: Syntax, group: int, verb: int) -> int:
    """From the start of the clause, past any opening phrases; where other verbs come between, as the parser has it."""
    start = next((i + 1 for i in range(group - 1, -1, -1) if _opens_clause(syntax, i)), 0)
    subjects = [
        index
        for index in range(group)
        if syntax[index].dep in ("nsubj", "nsubjpass", "csubj", "expl") and group <= syntax[index].head <= verb
    ]
    parsed = syntax.left_edge(subjects[-1]) if subjects else None
    rivals = [index for index in range(start, group) if syntax.is_finite(index)]
    if rivals and parsed is not None:
        return _past_openings(syntax, parsed, group)
    if rivals and syntax[group - 1].low != "," and not any(syntax[i].low in RELATIVES for i in range(start, rivals[0])):
        joint = next((i for i in range(group - 1, rivals[-1], -1) if syntax[i].tag in (",", "CC")), rivals[-1])
        return _past_openings(syntax, joint + 1, group)
    start = _past_openings(syntax, start, group)
    if (
        parsed is not None
        and parsed > start
        and (syntax[parsed - 1].low == "," or syntax[start].low in lexicon.PREPOSITIONS)
    ):
        items = list_items(syntax, start, group)
        listed_too = any(first == parsed for first, _ in items) and syntax[start - 1].low != ","
        return start if listed_too else _past_openings(syntax, parsed, group)
    return start


def _opens_clause(syntax: Syntax, index: int) -> bool:
    word = syntax[index]
    if word.low in ("that", "as", "since", "once", "so"):
        signal = syntax.signal_at(index)
        return (
            word.dep == "mark"
            or (word.low == "that" and word.tag == "IN")
            or (word.low == "so" and syntax[index - 1].tag in (",", "CC"))
            and bool(signal)
        )
    return word.low in _OPENERS and syntax[index + 1].low not in ("of", "also")


def _past_openings(syntax: Syntax, start: int, group: int) -> int:
    """Skip "However," and "In Kenya,"."""
    while start < group:
        word, signal = syntax[start], syntax.signal_at(start)
        comma = next((index for index in range(start, group - 1) if syntax[index].low == ","), None)
        opening = word.low in lexicon.PREPOSITIONS or word.low == "according" or syntax.is_verb(start)
        if word.tag in (",", "CC", "``", ":") or (
            syntax.is_adverb(start) and syntax[start + 1].tag not in ("JJ", "JJR", "VBN")
        ):
            start += 1
        elif comma is not None and (opening or (signal and signal.cue.kind in ("preposition", "result"))):
            items = list_items(syntax, signal.end if signal else start + 1)
            start = (
                max(
                    comma, items[-1][1] if items and items[-1][1] < group - 1 and syntax[items[-1][1]].low == "," else 0
                )
                + 1
            )
        elif signal and signal.cue.kind == "result":
            start = signal.end
        else:
            break
    return start
