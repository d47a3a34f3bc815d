"""Which verb a clause turns on, and what its subject is."""

from whyfore.reading.factors import Factor
from whyfore.reading.rules.phrases import factors_after, factors_before, is_place_or_time, list_end, list_items
from whyfore.reading.rules.syntax import RELATIVES, SUBORDINATORS, Syntax

_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "expl")
_LIKE_FORMS = {"VBN": "VBD", "VBP": "VB", "MD": "VBZ"}


def subject_of(syntax: Syntax, verb: int) -> list[Factor]:
    """What does the action of `verb`, through helpers, conjoined verbs and relative pronouns."""
    first = first_conjunct(syntax, verb)
    start = syntax.group_start(first)
    before = syntax.before(start)
    noun_end = before - (syntax[before - 1].low == ",")
    if syntax[before].low in RELATIVES and syntax.is_noun(noun_end - 1):
        noun_end = _before_aside(syntax, noun_end)
        return factors_before(syntax, noun_end, syntax[first].head)
    if syntax[start].tag in ("VBG", "VBN") and syntax.is_noun(before) and syntax[start].dep != "ROOT":
        return factors_before(syntax, before + 1, syntax[start].head)
    if syntax[before].low == "to":
        return factors_before(syntax, before)
    return factors_after(syntax, _subject_start(syntax, start, first), before + 1)


def first_conjunct(syntax: Syntax, verb: int) -> int:
    """In "limits trade, disrupts farming and blocks aid", the verb "limits"."""
    start = syntax.group_start(verb)
    before = syntax.before(start)
    before -= syntax[before].low == "to" and syntax[before - 1].tag == "CC"
    in_series = syntax[before].low == "," and (syntax[verb].dep == "conj" or syntax[start].tag == "VB")
    if syntax[before].tag != "CC" and not in_series:
        return verb
    earlier = [other for other in syntax.verbs if other < before and syntax.group_end(other) == other]
    form = _form(syntax, start)
    alike = [other for other in earlier if form in (_form(syntax, other), _form(syntax, syntax.group_start(other)))]
    if not earlier:
        return verb
    if (
        syntax[start].tag == "VBZ"
    ):  # "will help a scheme that rewards thrift and cuts costs": "cuts" is not under "will"
        alike = [other for other in alike if syntax[syntax.group_start(other)].tag != "MD"] or alike
    return first_conjunct(syntax, syntax[verb].head if syntax[verb].head in alike else (alike or earlier)[-1])


def verb_before(syntax: Syntax, index: int) -> int | None:
    """The main verb of the clause that runs up to `index`."""
    for verb in reversed(syntax.verbs):
        if verb >= index:
            continue
        finite = syntax.is_finite(syntax.group_start(first_conjunct(syntax, verb)))
        if finite or (syntax.signal_at(verb) and syntax[verb].tag == "VBG"):
            return verb
    return None


def verb_after(syntax: Syntax, index: int) -> int | None:
    """The main verb of the clause that begins at `index`."""
    for verb in syntax.verbs:
        if verb >= index and syntax.is_finite(verb) and not is_relative(syntax, verb):
            return syntax.group_end(verb)
    return None


def is_relative(syntax: Syntax, verb: int) -> bool:
    before = syntax.before(syntax.group_start(verb))
    if syntax[before].low in ("which", "who") or (syntax[before].low == "that" and syntax.is_noun(before - 1)):
        return True
    # "Areas where rains failed" only says which areas.
    opener = next((at for at in range(before, 0, -1) if syntax[at].tag in (",", "WRB") or syntax.is_finite(at)), 0)
    return syntax[opener].low == "where" and syntax.is_noun(opener - 1)


def _before_aside(syntax: Syntax, end: int) -> int:
    """In "limits, based on science, that cut smog", the end of "limits"."""
    comma = max((index for index in range(end) if syntax[index].low == ","), default=0)
    participle = syntax[comma + 1].low.endswith("ed") and syntax.is_preposition(comma + 2)
    return comma if syntax[end].low == "," and participle and syntax.is_noun(comma - 1) else end


def _form(syntax: Syntax, verb: int) -> str:
    return _LIKE_FORMS.get(syntax[verb].tag, syntax[verb].tag)


def _subject_start(syntax: Syntax, group: int, verb: int) -> int:
    """From the start of the clause, past any opening phrases; where other verbs come between, as the parser has it."""
    start = next((index + 1 for index in range(group - 1, -1, -1) if _opens_clause(syntax, index)), 0)
    heads = [index for index in range(group) if syntax[index].dep in _SUBJECTS and group <= syntax[index].head <= verb]
    parsed = syntax.left_edge(heads[-1]) if heads else None
    rivals = [index for index in range(start, group) if syntax.is_finite(index) and not is_relative(syntax, index)]
    if rivals and parsed is not None:
        return _past_openings(syntax, parsed, group)
    if rivals and syntax[group - 1].low != ",":
        joints = (index for index in range(group - 1, rivals[-1], -1) if syntax[index].tag in (",", "CC"))
        return _past_openings(syntax, next(joints, rivals[-1]) + 1, group)
    start = _past_openings(syntax, start, group)
    if parsed is None or parsed <= start:
        return start
    items = list_items(syntax, start, group)
    listed_too = any(item.start == parsed for item in items) and not is_place_or_time(syntax, start, items[0].end)
    apart = syntax[parsed - 1].low == "," or syntax.is_preposition(start) or not items
    return _past_openings(syntax, parsed, group) if apart and not listed_too else start


def _opens_clause(syntax: Syntax, index: int) -> bool:
    word = syntax[index]
    if word.low in ("that", "as", "since", "once"):
        return word.dep == "mark" or (word.low == "that" and word.tag == "IN")
    if word.low == "so":
        return syntax[index - 1].tag in (",", "CC") or word.dep == "mark"
    return (word.low in SUBORDINATORS or word.tag == ":") and syntax[index + 1].low not in ("of", "also")


def _past_openings(syntax: Syntax, start: int, group: int) -> int:
    """Skip "However," and "In Kenya,"."""
    while start < group:
        word, signal = syntax[start], syntax.signal_at(start)
        kind = signal.cue.kind if signal else None
        comma = next((index for index in range(start, group - 1) if syntax[index].low == ","), None)
        adverbial = syntax.is_adverb(start) and syntax[start + 1].tag not in ("JJ", "JJR", "VBN")
        phrasal = syntax.is_preposition(start) or word.low in ("according", "depending") or syntax.is_verb(start)
        if word.tag in (",", "CC", "``", ":") or adverbial:
            start += 1
        elif signal and kind == "result":
            start = signal.end
        elif comma is not None and (phrasal or kind == "preposition"):
            end = list_end(syntax, signal.end if signal else start + 1)
            start = 1 + max(comma, end if end < group - 1 and syntax[end].low == "," else 0)
        else:
            break
    return start
