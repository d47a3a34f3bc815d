"""Noun phrases and lists of them, read from tags. The parser's attachments only settle what tags cannot."""

import re
from dataclasses import dataclass, replace

from whyfore.reading import changes, lexicon
from whyfore.reading.changes import Change
from whyfore.reading.factors import Factor, is_setting, level_of, read_factor
from whyfore.reading.inflection import listed, singular
from whyfore.reading.rules.syntax import BE, RELATIVES, SUBORDINATORS, Syntax

_JOINERS = [
    joiner.split()
    for joiner in re.split(
        ",",
        """and/or, and, or, nor, plus, as well as, along with, together with, coupled with, combined with,
        in combination with, in addition to, alongside, but also, including, such as, like""",
    )
]
_JOINER_STARTS = {joiner[0] for joiner in _JOINERS}
_EXEMPLIFYING = ("including", "such", "like")
_ENDS_PHRASE = SUBORDINATORS | listed("as since until despite after before compared according rather unlike except")
_MEASURING = lexicon.NUMBER_WORDS | listed("many several last next")  # "output three weeks later"
_COUNTS = dict(enumerate(["two", "three", "four", "five", "six"], start=2))
_RELATIONAL = listed("emission problem benefit concentration")  # these are always of something
_CHANGING = {*changes.NOUNS, "effect", "impact", "risk", "threat", "danger"}
_ASPECTS = listed("availability affordability quality")  # as in "the availability and price of seed"
_BINOMIALS = listed("cap/trade command/control research/development law/order slash/burn foot/mouth wear/tear")
_SHARED_PREPOSITIONS = ("of", "to", "on")
_QUANTITY = (
    r"(?:(?:about|around|nearly|almost|roughly|over|some|up to|more than|at least|as much as|an estimated) )?"
    r"(?:[$€£] ?)?(?:\d[\d.,]*(?: ?(?:-|–|to) ?\d[\d.,]*)?"
    r"(?: ?%| per ?cent| (?:percentage |basis )?points?| degrees?| [mb]illion| tonn?e?s)?"
    r"|half|(?:a|one|two|three)[ -](?:third|quarter|fifth|tenth)s?)"
)
_AMOUNT = re.compile(
    rf"\bby ({_QUANTITY})(?![\w.]| (?:to \d+ )?(?:day|week|month|year))|(?<=[a-z] )(\d[\d.]* (?:%|percent))(?! of)"
)


@dataclass(frozen=True, slots=True)
class Item:
    """One noun phrase of a list, and the first word of what joins it to the one before."""

    start: int
    end: int
    joiner: str = ""
    after_comma: bool = False


def amount_in(syntax: Syntax, start: int, end: int) -> str | None:
    """The amount in "by 30%" or "rose 5 percent"."""
    found = _AMOUNT.search(" ".join(syntax.low[start:end]))
    amount = found and (found.group(1) or found.group(2))
    return amount.replace(" %", "%").replace("$ ", "$") if amount and not lexicon.is_time(amount) else None


def factors_after(syntax: Syntax, start: int, stop: int | None = None) -> list[Factor]:
    """The things that the list beginning at `start` names. With a `stop`, the list is a subject that ends there."""
    items = list_items(syntax, start, stop)
    factors: list[Factor] = []
    lead: tuple[Item, Factor] | None = None  # the last item that began a phrase of its own
    in_examples = False
    for place, item in enumerate(items):
        factor = _factor(syntax, item, items[place + 1 :])
        if lead and item.joiner in _EXEMPLIFYING:
            in_examples = lead[1].head not in (lexicon.VAGUE - lexicon.LIGHT) | lexicon.KINDS
            factors = factors if in_examples else factors[:-1]
        elif place == 1 and _names_members(syntax, items):
            in_examples = True
        elif item.joiner not in ("", "and", "or"):
            in_examples = False
        shared = _as_part_of(syntax, *lead, item, factor) if lead else None
        lead = lead if shared else (item, factor)
        if (shared or factor).words and not in_examples:
            factors.append(shared or factor)
    return factors


def factors_before(syntax: Syntax, end: int, head: int | None = None) -> list[Factor]:
    """The things that the noun phrase ending just before `end` names. `head` is the parser's guess at its noun."""
    return factors_after(syntax, phrase_start(syntax, end, head), end)


def phrase_start(syntax: Syntax, end: int, head: int | None = None) -> int:
    """Go back from a noun over whatever it merely completes: "lack of rain", "floods in Kenya", "heat and drought"."""
    start = chunk_start(syntax, end)
    while start < end and syntax.is_noun(start - 2):
        signal = syntax.signal_before(start)
        link, noun, earlier = syntax[start - 1].low, singular(syntax[start - 2].low), chunk_start(syntax, start - 1)
        chunk_end = next((index for index in range(start, end) if syntax.is_preposition(index)), end)
        setting = is_place_or_time(syntax, start, chunk_end)
        if link in ("and", "or", "and/or"):
            bare = earlier == start - 2 or syntax[start].tag != "DT"
            reaches = setting or (bare and not syntax.is_verb(earlier - 1)) or syntax[chunk_end - 1].dep == "conj"
        else:
            completes = (
                link in ("of", "for") or setting or noun in changes.NOUNS or noun in ("access", "exposure", "demand")
            )
            completes = completes and (setting or link not in ("through", "via"))
            reaches = link in lexicon.PREPOSITIONS and (completes or (head is not None and earlier <= head < start))
        if not reaches or link in _ENDS_PHRASE or (signal and signal.cue.kind != "source"):
            break
        start = earlier
    return start


def list_items(syntax: Syntax, start: int, stop: int | None = None) -> list[Item]:
    """The items of a list of noun phrases. Items after a bare comma count only if an "and" closes them."""
    limit = len(syntax) if stop is None else stop
    items: list[Item] = []
    sure, comma, joiner = 0, False, list[str]()
    while start < limit:
        end = _item_end(syntax, start, limit)
        if end == start or (items and not _can_open_item(syntax, start)):
            break
        items.append(Item(start, end, "".join(joiner[:1]), comma))
        closed = bool(joiner) and joiner[0] not in _EXEMPLIFYING
        sure = len(items) if joiner or len(items) == 1 else sure
        end = syntax.onward(end) if _joiner_at(syntax, syntax.onward(end)) else end
        comma = syntax[end].low == ","
        joiner = _joiner_at(syntax, end + comma)
        if not joiner and (not comma or (closed and syntax[items[-1].start - 2].tag != "NNP")):
            break
        start = end + comma + len(joiner)
    if stop is None and len(items) > 1 and syntax.is_finite(syntax.onward(items[-1].end)):
        # The last items are the subject of the next clause.
        items = items[: max((place for place, item in enumerate(items) if item.after_comma), default=len(items) - 1)]
        return items[: max((place + 1 for place, item in enumerate(items) if item.joiner), default=1)]
    if stop is None and items and _is_parallel(syntax, items):
        return items[:1]
    return items[:sure]


def _is_parallel(syntax: Syntax, items: list[Item]) -> bool:
    """Whether the list breaks at its first comma, as in "deaths due to heat, fires and blackouts due to wind"."""
    opening, closing = syntax.signal_before(items[0].start), syntax.signal_at(items[-1].end)
    if not (opening and closing and opening.cue == closing.cue and syntax.is_noun(opening.start - 1)):
        return False
    return [item.after_comma for item in items[1:]] == [True, *[False] * (len(items) - 2)]


def list_end(syntax: Syntax, start: int) -> int:
    items = list_items(syntax, start)
    return items[-1].end if items else start


def is_place_or_time(syntax: Syntax, start: int, end: int) -> bool:
    last = syntax[end - 1]
    named = last.tag == "NNP" and end > 1 and last.text.istitle() and lexicon.valence([last.low]) == 0
    return named or is_setting([word.text for word in syntax.words[start:end]])


def _names_members(syntax: Syntax, items: list[Item]) -> bool:
    """Whether the later items only spell out the first, as in "three staples, maize, rice and wheat"."""
    first, members = items[0], items[1:]
    count = _COUNTS.get(len(members))
    counted = count in syntax.low[first.start : first.end] and syntax[first.end - 1].tag == "NNS"
    return counted and members[0].after_comma and not members[0].joiner


def _joiner_at(syntax: Syntax, index: int) -> list[str]:
    if syntax[index].low not in _JOINER_STARTS:
        return []
    return next((joiner for joiner in _JOINERS if syntax.low[index : index + len(joiner)] == joiner), [])


def _can_open_item(syntax: Syntax, index: int) -> bool:
    first = syntax.onward(index)
    word = syntax[first]
    if (
        word.tag == "VBG"
        and word.dep == "conj"
        and "by" in (syntax[word.head].low, syntax[syntax.before(word.head)].low)
    ):
        return False  # "by cutting waste and training staff"
    return not syntax.is_preposition(first) and word.tag != "PRP" and syntax[index].low != "not"


def _item_end(syntax: Syntax, start: int, limit: int) -> int:
    has_noun = False
    for index in range(start, limit):
        word, signal = syntax[index], syntax.signal_at(index)
        if word.tag in (",", "CC") and index > start and _joins_modifiers(syntax, index):
            continue
        relative = word.low in RELATIVES and (has_noun or word.tag != "DT")
        cue = signal and signal.cue.kind in ("preposition", "reason", "result") and (has_noun or not signal.cue.needs)
        opens = word.tag in ("DT", "PRP", "EX") or (word.low in _MEASURING and syntax[index + 1].tag in ("NN", "NNS"))
        new_phrase = opens and index > start and syntax[index - 1].tag.startswith("NN")
        punctuation = word.tag in (".", ":") or word.low == ","
        ends = punctuation or relative or cue or new_phrase or word.low in _ENDS_PHRASE
        if ends or syntax.is_verb(index) or _joiner_at(syntax, index):
            limit = index
            break
        has_noun = has_noun or syntax.is_noun(index)
    while limit > start + 1 and (syntax.is_adverb(limit - 1) or syntax[limit - 1].tag in ("TO", "IN")):
        limit -= 1
    return limit


def _joins_modifiers(syntax: Syntax, index: int) -> bool:
    """Whether the "and" or comma is as in "hot and dry weather"."""
    before, after = syntax[index - 1], syntax[index + 1]
    if before.tag == "," and syntax[index].tag == "CC":
        return _joins_modifiers(syntax, index - 1)
    if syntax[index].low == "and" and f"{before.low}/{after.low}" in _BINOMIALS:
        return True
    if before.tag == after.tag == "JJ" and after.head == index - 1 and syntax.is_noun(index + 2):
        return before.low not in changes.BASELINES
    if before.low in changes.BASELINES or syntax[index - 2].low in ("than", "as") or syntax.is_noun(index - 2):
        return False
    modifier = before.tag in ("JJ", "JJR", "VBN") and before.dep not in ("pobj", "dobj", "nsubj")
    participle = after.tag in ("VBN", "VBG") and not syntax.is_verb(index + 1)
    return modifier and (participle or after.tag.startswith(("JJ", "RB", "CC", "NN")))


def chunk_start(syntax: Syntax, end: int) -> int:
    start = end
    while start > 0 and not syntax.is_verb(start - 1):
        word = syntax[start - 1]
        joins = word.tag in (",", "CC") and start < end and _joins_modifiers(syntax, start - 1)
        if not (joins or word.tag.startswith(("NN", "JJ", "CD", "DT", "PRP", "POS", "VB", "RB"))):
            break
        start -= 1
        if word.tag in ("DT", "PRP$", "PRP"):
            break
    return start


def _prepositions(syntax: Syntax, item: Item) -> list[int]:
    return [index for index in range(item.start + 1, item.end) if syntax.is_preposition(index)]


def _head(syntax: Syntax, item: Item) -> int:
    return min([*_prepositions(syntax, item), item.end]) - 1


def _factor(syntax: Syntax, item: Item, later: list[Item]) -> Factor:
    amount = amount_in(syntax, item.start, item.end)
    words = [word.text for word in syntax.words[item.start : item.end]]
    last = syntax[item.end - 1]
    if amount and last.low in ("percent", "%") and "by" not in words:
        words = words[:-2]
    is_aspect = last.low in _ASPECTS and not syntax.is_noun(item.end - 2)
    modifies = (
        not is_aspect
        and last.dep in ("nmod", "compound")
        and lexicon.valence([last.low]) >= 0
        and not _prepositions(syntax, item)
    )
    if later and modifies and later[0].start < last.head < later[-1].end:
        words.append(syntax[last.head].text)  # "pasture and water resources"
    elif head := _shared_head(syntax, item, later):
        words.append(head)
    elif is_aspect and later and later[0].joiner and (links := _prepositions(syntax, later[0])):
        words += ["of", *(word.text for word in syntax.words[links[0] + 1 : later[0].end])]
    factor = read_factor(words)
    factor = replace(factor, state=factor.state or _level_in_relative(syntax, item.end))
    return replace(factor, amount=amount) if amount else factor


def _level_in_relative(syntax: Syntax, index: int) -> Change | None:
    """The level in "yields that were well below normal"."""
    if syntax[index].low not in ("that", "which") or syntax[index + 1].low not in BE:
        return None
    words = syntax.low[index + 2 : index + 7]
    base = next((place for place, word in enumerate(words) if word in changes.BASELINES), 0)
    return level_of("-".join(words[base - 1 - (words[base - 1] == "than") : base + 1])) if base else None


def _shared_head(syntax: Syntax, item: Item, later: list[Item]) -> str | None:
    """The noun that a bare name shares with the list's last item: "methane, soot and CO2 emissions"."""
    closing = next((other for other in later if other.joiner), None)
    if closing is None or closing.joiner not in ("and", "or") or syntax[item.end - 1].tag not in ("NN", "NNP"):
        return None
    head, name = _head(syntax, closing), syntax[item.end - 1]
    if head != closing.start + 1 or syntax[closing.start].tag == "DT" or not syntax.is_noun(head):
        return None
    if lexicon.valence([name.low]) < 0 or level_of(syntax[closing.start].low):
        return None
    relational = singular(syntax[head].low) in _RELATIONAL
    return (
        syntax[head].text if relational and (item.end - item.start == 1 or syntax[item.end - 2].low == "of") else None
    )


def _as_part_of(syntax: Syntax, first: Item, lead: Factor, item: Item, factor: Factor) -> Factor | None:
    """What a later item means if it continues the lead: "lack of pasture and water", "in Kenya and Somalia"."""
    links, head, nothing = _prepositions(syntax, first), _head(syntax, item), Factor(())
    if links and is_place_or_time(syntax, item.start, head + 1) and not factor.moves:
        return nothing
    if factor.moves or factor.adjective or item.joiner not in ("", "and", "or", "and/or", *_EXEMPLIFYING):
        return None
    inner = bool(links) and syntax[head].dep == "conj" and syntax[head].head > links[0]
    bare, harm = syntax[item.start].tag != "DT", factor.valence < 0 <= lead.valence
    after_change = links and lead.changes and singular(syntax[links[0] - 1].low) in _CHANGING
    under_gerund = lead.changes and syntax[first.start].low in changes.SELDOM_ADJECTIVES
    if (after_change and (bare or inner) and not harm) or (under_gerund and bare):
        return replace(factor, changes=lead.changes, adjective=lead.adjective)
    echoes = bool(links) and syntax[head].low == syntax[first.end - 1].low  # "a tax on coal exports and oil exports"
    if bare and head == item.end - 1 and (echoes or (inner and factor.valence >= 0)):
        cut = next((place for place, word in enumerate(lead.words) if word in lexicon.PREPOSITIONS), -1)
        if syntax[links[0]].low in _SHARED_PREPOSITIONS and (len(links) == 1 or syntax[head].head < links[1]):
            return replace(lead, words=(*lead.words[: cut + 1], *factor.words))
        return nothing
    alike = factor.valence == lead.valence and item.start - first.start < 5 and not links
    if lead.moves and (item.joiner in _EXEMPLIFYING or alike):
        return replace(factor, changes=lead.changes, state=lead.state)
    return None
