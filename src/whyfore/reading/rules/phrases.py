"""Noun phrases and lists of them, read from tags. The parser's attachments only settle what tags cannot."""

import re
from dataclasses import replace
from itertools import pairwise

from whyfore.reading import changes, lexicon
from whyfore.reading.factors import Factor, is_setting, read_factor
from whyfore.reading.inflection import listed, singular
from whyfore.reading.rules.syntax import RELATIVES, SUBORDINATORS, Syntax

_JOINERS = [
    joiner.split()
    for joiner in """and/or, and, or, nor, plus, as well as, along with, together with, coupled with, combined with,
    in combination with, in addition to, alongside, but also, including, such as""".split(",")
]
_JOINER_STARTS = {joiner[0] for joiner in _JOINERS}
_EXEMPLIFY = ("including", "such")
_ENDS_PHRASE = SUBORDINATORS | listed("as since until despite after before compared according rather unlike except")
_SETTING_PREPOSITIONS = listed("in across during between throughout within at over from through around near among for")
_AMOUNT = re.compile(
    r"\bby ((?:(?:about|around|nearly|almost|roughly|over|some|up to|more than|at least|as much as|an estimated) )?"
    r"(?:[$€£] ?)?(?:\d[\d.,]*(?: ?(?:-|–|to) ?\d[\d.,]*)?(?: ?%| per ?cent| (?:percentage |basis )?points?| degrees?"
    r"| [mb]illion)?|half|(?:a|one|two|three)[ -](?:third|quarter|fifth|tenth)s?))(?![\w.]| (?:day|week|month|year))"
)


def amount_in(syntax: Syntax, start: int, end: int) -> str | None:
    """The amount in "by 30%"."""
    found = _AMOUNT.search(" ".join(syntax.low[start:end])) if "by" in syntax.low[start:end] else None
    return found.group(1).replace(" %", "%") if found and not lexicon.is_time(found.group(1)) else None


def factors_after(syntax: Syntax, start: int, stop: int | None = None) -> list[Factor]:
    """The things that the list beginning at `start` names. With a `stop`, the list is a subject that ends there."""
    return _factors(syntax, list_items(syntax, start, stop))


def factors_before(syntax: Syntax, end: int, head: int | None = None) -> list[Factor]:
    """The things that the noun phrase ending just before `end` names. `head` is the parser's guess at its noun."""
    return factors_after(syntax, phrase_start(syntax, end, head), end)


def phrase_start(syntax: Syntax, end: int, head: int | None = None) -> int:
    start = _chunk_start(syntax, end)
    while start < end and syntax.is_noun(start - 2):
        link, earlier = syntax[start - 1].low, _chunk_start(syntax, start - 1)
        if any(signal.end == start and signal.cue.kind != "source" for signal in syntax.signals):
            break
        noun = singular(syntax[start - 2].low)
        chunk_end = next((i for i in range(start, end) if syntax[i].low in lexicon.PREPOSITIONS), end)
        setting = _is_place_or_time(syntax, start, chunk_end)
        if link in ("and", "or"):
            bare = earlier == start - 2 or syntax[start].tag != "DT"
            reaches = setting or (bare and not syntax.is_verb(earlier - 1) or syntax[chunk_end - 1].dep == "conj")
        else:
            completes = (
                link == "of" or setting or noun in changes.NOUNS or (link == "to" and noun in ("access", "exposure"))
            )
            reaches = link in lexicon.PREPOSITIONS and (completes or (head is not None and earlier <= head < start))
        if not reaches or link in _ENDS_PHRASE:
            break
        start = earlier
    return start


def list_items(syntax: Syntax, start: int, stop: int | None = None) -> list[tuple[int, int]]:
    """The spans of the items of a list of noun phrases."""
    limit = len(syntax) if stop is None else stop
    items: list[tuple[int, int]] = []
    joints: list[str] = []
    sure = 0
    while start < limit:
        end = _item_end(syntax, start, limit)
        if end == start or (items and not _can_open_item(syntax, start)):
            break
        items.append((start, end))
        comma = syntax[end].low == ","
        joiner = _joiner_at(syntax, end + comma)
        if len(items) == 1 or joints[-1] != ",":
            sure = len(items)
        closed = sure > 1 and sure == len(items) and joints[-1].strip(", ") not in _EXEMPLIFY
        if not joiner and (not comma or closed):
            break
        joints.append("," * comma + " ".join(joiner[:1]))
        start = end + comma + len(joiner)
    if stop is None and len(items) > 1 and syntax.is_finite(syntax.skip_adverbs(items[-1][1])):
        # The last items are the subject of the next clause.
        commas = [place for place, joint in enumerate(joints[: len(items) - 1]) if joint.startswith(",")]
        return items[: commas[-1] + 1 if commas else len(items) - 1]
    return items[:sure]


def _joiner_at(syntax: Syntax, index: int) -> list[str]:
    if syntax[index].low not in _JOINER_STARTS:
        return []
    return next((joiner for joiner in _JOINERS if syntax.low[index : index + len(joiner)] == joiner), [])


def _can_open_item(syntax: Syntax, index: int) -> bool:
    word = syntax[syntax.skip_adverbs(index)]
    return word.low not in lexicon.PREPOSITIONS and word.tag != "PRP"


def _item_end(syntax: Syntax, start: int, limit: int) -> int:
    has_noun = False
    for index in range(start, limit):
        word, signal = syntax[index], syntax.signal_at(index)
        if word.tag in (",", "CC") and index > start and _joins_modifiers(syntax, index):
            continue
        separates = word.low == "," or _joiner_at(syntax, index)
        relative = word.low in RELATIVES and (has_noun or word.tag != "DT")
        cue = signal and signal.cue.kind in ("preposition", "reason", "result") and (has_noun or not signal.cue.weak)
        new_phrase = has_noun and word.tag in ("DT", "PRP", "EX") and syntax.is_noun(index - 1)
        ends = separates or relative or cue or new_phrase or word.low in _ENDS_PHRASE or word.tag in (".", ":")
        if ends or syntax.is_verb(index):
            limit = index
            break
        has_noun = has_noun or syntax.is_noun(index)
    while limit > start + 1 and (syntax.is_adverb(limit - 1) or syntax[limit - 1].tag in ("TO", "IN")):
        limit -= 1
    return limit


def _joins_modifiers(syntax: Syntax, index: int) -> bool:
    """Whether the "and" or comma is as in "hot and dry weather"."""
    before, after = syntax[index - 1], syntax[index + 1]
    modifier = before.tag in ("JJ", "JJR", "VBN") and before.dep not in ("pobj", "dobj", "nsubj")
    if before.low in changes.BASELINES or (modifier and syntax[index - 2].low in ("than", "as")):
        return False
    if before.tag == "," and syntax[index].tag == "CC":
        return _joins_modifiers(syntax, index - 1)
    alike = after.tag.startswith(("JJ", "RB", "CC", "NN")) or (
        after.tag in ("VBN", "VBG") and not syntax.is_verb(index + 1)
    )
    return modifier and alike and not syntax.is_noun(index - 2)


def _chunk_start(syntax: Syntax, end: int) -> int:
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


def _is_place_or_time(syntax: Syntax, start: int, end: int) -> bool:
    words = [word.text for word in syntax.words[start:end]]
    return is_setting(words) or (syntax[end - 1].tag == "NNP" and end > 1 and syntax[end - 1].text.istitle())


def _factors(syntax: Syntax, items: list[tuple[int, int]]) -> list[Factor]:
    factors: list[Factor] = []
    lead = None  # the last item that began a phrase of its own, with its factor
    for (start, end), (next_start, next_end) in pairwise([*items, (0, 0)]):
        links = [index for index in range(start + 1, end) if syntax[index].low in lexicon.PREPOSITIONS]
        head = (links[0] if links else end) - 1
        words = [word.text for word in syntax.words[start:end]]
        if not links and syntax[head].dep in ("nmod", "compound") and next_start < syntax[head].head < next_end:
            words.append(syntax[syntax[head].head].text)  # "pasture and water resources"
        factor = (
            replace(read_factor(words), amount=amount_in(syntax, start, end)) if "by" in words else read_factor(words)
        )
        if lead is None:
            lead = (start, links, factor)
        elif (shared := _as_part_of(syntax, lead, factor, start, head)) is None:
            lead = (start, links, factor)
        else:
            factor = shared
        exemplified = syntax[next_start - 1].low in ("including", "as") and syntax[next_start - 2].low != "well"
        if factor.words and not (next_end and exemplified and factor.head in lexicon.VAGUE):
            factors.append(factor)
    return factors


def _as_part_of(
    syntax: Syntax, lead: tuple[int, list[int], Factor], factor: Factor, start: int, head: int
) -> Factor | None:
    """What a later item means if it continues the lead item: "lack of pasture and water", "in Kenya and Somalia"."""
    first, links, leading = lead
    nothing = Factor(())
    if links and _is_place_or_time(syntax, start, head + 1) and not factor.moves:
        return nothing
    own_start = factor.moves or factor.adjective or syntax[start - 1].low in ("with", "to")
    if own_start:
        return None
    conjoined = syntax[head].head if syntax[head].dep == "conj" else -1
    after_change = links and singular(syntax[links[0] - 1].low) in changes.NOUNS and leading.changes
    if after_change and (syntax[start].tag != "DT" or conjoined > links[0]) and factor.valence >= 0 * leading.valence:
        return replace(factor, changes=leading.changes, adjective=leading.adjective)
    inside = links and conjoined > links[0] and syntax[start].tag != "DT" and len(factor.words) <= head + 1 - start
    if inside and factor.valence >= 0:
        if len(links) > 1 and conjoined > links[1] or syntax[links[0]].low in _SETTING_PREPOSITIONS:
            return nothing
        cut = next((i for i, word in enumerate(leading.words) if word in lexicon.PREPOSITIONS), -1)
        return replace(leading, words=(*leading.words[: cut + 1], *factor.words))
    alike = factor.valence * leading.valence > 0 or factor.valence == leading.valence
    if leading.moves and (syntax[start - 1].low in ("including", "as") or (alike and start - first < 5 and not links)):
        return replace(factor, changes=leading.changes, state=leading.state)
    return None
