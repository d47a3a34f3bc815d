"""Mend the parser's usual slips over which words are verbs."""

from dataclasses import replace

from whyfore.reading import changes, lexicon
from whyfore.reading.inflection import inflected, listed, singular
from whyfore.reading.parsing import Word
from whyfore.reading.rules.cues import Signal
from whyfore.reading.rules.syntax import AUXILIARIES, BE, FINITE, HAVE, RAISING, RELATIVES, SUBORDINATORS, Syntax

# The cue verbs that are also nouns or adjectives. Any other is a verb, whatever its tag.
_AMBIGUOUS = inflected(
    """cause fuel increase decrease cut limit damage harm impact influence benefit support help force drive trigger
    spark boost block delay strain halt lift double triple quadruple lower slow ease cure compound stop yield produce
    shape favor favour offset squeeze ruin compromise prompt breed spur result lead mean leave hurt stem spring trace
    attribute blame account speed push pull step drag crowd end control combat reverse resolve stunt spawn feed guard
    ward set hold wash pose preserve make keep die hinge foster precipitate bid raise kill save hit cool dent release
    pass"""
)
_OPENING_ADVERBS = listed(
    """however meanwhile thus also then now still instead overall yet so even often sometimes first second third later
    here there moreover furthermore therefore hence indeed nevertheless nonetheless perhaps maybe just again further
    already likewise otherwise together rather soon once well almost about not never"""
)
_PREPOSITIONAL = listed("including according following given owing depending reflecting")
_TAKE_NOUNS = listed("susceptibility vulnerability exposure resistance sensitivity access damage")  # after their "to"
_BEFORE_NOUN = ("DT", "JJ", "JJR", "JJS", "PRP$", "POS", "IN", "CD", "TO", "WRB")
_IN_NOUN_PHRASE = ("NN", "JJ", "VBG", "CD")


def analysed(words: list[Word]) -> Syntax:
    syntax = Syntax(words := _without_inversion(words))
    for index, word in enumerate(words):
        if _is_mistagged_noun(syntax, index):
            word.tag = "NN"
        elif word.low == "and/or":
            word.tag = "CC"
    for signal in syntax.signals:
        if signal.cue.kind == "verb" and _follows_change_noun(syntax, signal):
            syntax[signal.start - 1].tag, syntax[signal.start].tag = "NNS", "VBP"
        elif signal.cue.kind == "verb" and _causes_a_change(syntax, signal):
            syntax[signal.start].tag, syntax[signal.end].tag = "VBZ", "JJ"
        elif signal.cue.change and syntax[signal.start].tag == "VB" and syntax[signal.end].tag == "CC":
            following = syntax[signal.end + 1]  # "reduce and cap emissions"
            following.tag = "VB" if following.tag == "NN" and syntax.is_noun(signal.end + 2) else following.tag
    for signal in syntax.signals:
        if signal.cue.kind == "verb" and not syntax[signal.start].tag.startswith("V"):
            _restore_cue_verb(syntax, signal)
    for index, word in enumerate(words):
        if word.tag in ("VB", "VBP", "VBZ") and word.low not in AUXILIARIES and _must_be_noun(syntax, index):
            word.tag = "NN"
        elif word.low in changes.VERBS and (_ends_verbless_clause(syntax, index) or _is_only_verb(syntax, index)):
            word.tag = _finite_tag(word.low)
    if not any(word.tag in FINITE for word in words):
        _restore_tense(syntax)
    syntax.verbs = [index for index in range(len(words)) if _acts_as_verb(syntax, index)]
    return syntax


def _is_mistagged_noun(syntax: Syntax, index: int) -> bool:
    word = syntax[index]
    if word.tag == "JJ":
        return word.low.endswith(("ment", "tion", "ness", "ity")) or (word.low in lexicon.BAD and word.low != "dry")
    if word.tag == "RB" and index == 0:
        return syntax.is_noun(1) and not word.low.endswith("ly") and word.low not in _OPENING_ADVERBS
    if word.tag == "VB" and syntax[index - 1].low == "to" and singular(syntax[index - 2].low) in _TAKE_NOUNS:
        return True
    return word.tag in ("VB", "VBP") and word.dep in ("compound", "nsubj") and not syntax.signal_at(index)


def _without_inversion(words: list[Word]) -> list[Word]:
    """Read "Not only will A raise B" as "A raises B"."""
    opening = [word.low for word in words[:3]]
    if len(words) < 4 or opening[:2] != ["not", "only"] or opening[2] not in AUXILIARIES - BE - HAVE:
        return words
    rest = [replace(word, head=max(word.head - 3, -1)) for word in words[3:]]
    if verb := next((word for word in rest if word.tag == "VB"), None):
        verb.tag = "VBP"
    return rest


def _restore_tense(syntax: Syntax) -> None:
    """A sentence with no finite verb has had its verb taken for a participle or an infinitive."""
    for index, word in enumerate(syntax.words):
        if word.tag == "VBN" and syntax.is_noun(syntax.before(index)) and syntax[index + 1].low != "by":
            word.tag = "VBD"
            syntax[syntax.before(index)].tag = syntax[syntax.before(index)].tag.replace("VBG", "NN")
            return
    for signal in syntax.signals:
        if signal.cue.kind == "verb" and syntax[signal.start].tag == "VB" and syntax.is_noun(signal.start - 1):
            syntax[signal.start].tag = "VBP"
            return


def _finite_tag(verb: str) -> str:
    return "VBZ" if verb.endswith("s") else "VBD" if verb.endswith("ed") else "VBG" if verb.endswith("ing") else "VBP"


def _restore_cue_verb(syntax: Syntax, signal: Signal) -> None:
    """The parser takes many verbs for nouns, above all in short sentences: "Poverty fuels conflict"."""
    word, before = syntax[signal.start], syntax[syntax.before(signal.start)]
    plain = not word.low.endswith(("ed", "ing", "s"))
    if plain and (before.tag == "MD" or (before.low == "to" and syntax[signal.start - 2].low in RAISING)):
        word.tag = "VB"
    elif word.low.endswith("ed") and syntax[signal.end].low == "by":
        word.tag = "VBN"
    elif _is_hidden_verb(syntax, signal):
        word.tag = _finite_tag(word.low)
        for other in syntax.words[signal.end :]:
            if other.tag in FINITE and other.dep == "ROOT" and other.low not in AUXILIARIES:
                other.tag = "NN"
    elif word.low.endswith("ed") and before.tag == "CC" and _follows_verb_of_change(syntax, signal.start):
        word.tag = "VBD"
    elif word.low.endswith("s") and before.low in ("and", "or") and _parallels_verb(syntax, signal):
        word.tag = "VBZ"
    elif word.low not in _AMBIGUOUS and not word.low.endswith(("ed", "ing")):
        word.tag = "VB" if plain and before.tag in (",", "CC", "TO") else _finite_tag(word.low)


def _follows_change_noun(syntax: Syntax, signal: Signal) -> bool:
    """As in "Aid cuts increase hunger", where "cuts" could be the verb only if "increase hunger" were a thing."""
    noun, verb = syntax[signal.start - 1].low, syntax[signal.start].low
    if not noun.endswith("s") or singular(noun) not in changes.NOUNS or verb.endswith(("s", "ed", "ing")):
        return False
    has_object = (
        syntax[signal.end].tag.startswith(("NN", "JJ", "DT", "VB")) and syntax[signal.end].low not in AUXILIARIES
    )
    rivals = (i for i in _clause_around(syntax, signal.start, commas=True) if not 0 <= signal.start - i <= 1)
    alone = not any(syntax[index].tag in FINITE and syntax[index].low in AUXILIARIES for index in rivals)
    return (
        has_object
        and alone
        and signal.start > 1
        and syntax[signal.start - 2].low not in lexicon.PRONOUNS | RELATIVES
        and (noun in changes.INTRANSITIVE or not signal.cue.needs)
    )


def _causes_a_change(syntax: Syntax, signal: Signal) -> bool:
    """As in "Ozone causes decreased yields"."""
    after = syntax[signal.end].low
    bare = signal.cue.wording in ("cause", "trigger") and syntax[signal.start].low.endswith("s")
    changed = after.endswith("ed") and after in changes.VERBS and syntax[signal.end + 1].tag.startswith(("NN", "JJ"))
    return bare and changed and syntax[signal.start - 1].tag.startswith("NN")


def _parallels_verb(syntax: Syntax, signal: Signal) -> bool:
    """As "limits" does in "disrupts trade and limits aid"."""
    after = syntax[signal.end]
    in_series = any(syntax[other.start].tag == "VBZ" for other in syntax.signals if other.start < signal.start)
    return after.low == "them" or (in_series and after.tag.startswith(("NN", "JJ", "DT")))


def _clause_around(syntax: Syntax, index: int, commas: bool) -> range:
    breaks = [i for i, word in enumerate(syntax.low) if word in SUBORDINATORS or word in (",", ".", "that")]
    first = max((i for i in breaks if i < index and (commas or syntax.low[i] != ",")), default=-1)
    return range(first + 1, min((i for i in breaks if i > index), default=len(syntax)))


def _is_hidden_verb(syntax: Syntax, signal: Signal) -> bool:
    """Whether the cue stands between two nouns, in a clause that has no likelier verb."""
    word, before, after = syntax[signal.start], syntax[syntax.before(signal.start)], syntax[signal.end]
    if before.low == "which" and word.low.endswith("s"):
        return True
    no_object = after.tag == "CC" or after.low in lexicon.PREPOSITIONS | AUXILIARIES | RELATIVES
    if no_object or not after.low[:1].isalnum() or not before.tag.startswith(("NN", "VBG", "WDT")):
        return False
    plural = before.tag == "NNS" or "and" in syntax.low[: signal.start]
    if not (word.low.endswith(("s", "ed")) or word.low in ("cut", "hurt") or plural):
        return False
    clause = _clause_around(syntax, signal.start, commas=False)
    rivals = [index for index in clause if syntax[index].tag in FINITE]
    last = syntax[clause.stop - 1].low
    could_be_noun = last not in changes.VERBS and last not in AUXILIARIES and not last.endswith("ed")
    return not rivals or (rivals == [clause.stop - 1] and could_be_noun and not signal.cue.needs)


def _must_be_noun(syntax: Syntax, index: int) -> bool:
    """What follows "leads to" or "causes" is its object."""
    signal = syntax.signal_before(index)
    if index == 0:  # no order begins "Aid never reduced"
        after = syntax.onward(1)
        return syntax[after].tag in FINITE or (syntax[after].tag == "VBN" and syntax.signal_at(after) is not None)
    if signal is None or signal.cue.needs:
        return False
    if signal.cue.kind == "verb" and signal.end == signal.start + 1:
        return syntax[signal.start].tag in FINITE and not syntax.signal_at(index)
    known = lexicon.valence([syntax[index].low]) != 0
    scheduled = syntax[signal.start - 1].low in BE  # "is due to arrive"
    return syntax[index].tag == "VB" and not syntax.signal_at(index) and (known or not scheduled)


def _ends_verbless_clause(syntax: Syntax, index: int) -> bool:
    """As "falls" does in "When rates rise, borrowing falls"."""
    word = syntax[index]
    if not word.tag.startswith("NN") or word.low.endswith("ing") or not syntax[index - 1].tag.startswith(("NN", "VBG")):
        return False
    clause = _clause_around(syntax, index, commas=True)
    conditional = any(signal.cue.kind in ("condition", "reason") for signal in syntax.signals)
    ends = syntax.onward(index + 1) >= clause.stop
    opens_list = syntax[clause.stop].low == "," and syntax[clause.start - 1].low not in SUBORDINATORS
    listed_last = any(syntax[i].tag == "CC" or syntax.is_preposition(i) for i in clause[:1])
    verbless = not any(syntax[i].tag in FINITE for i in clause)
    return conditional and ends and verbless and clause.start > 0 and not opens_list and not listed_last


def _is_only_verb(syntax: Syntax, index: int) -> bool:
    """As "decline" is in "as incomes decline due to drought", between a conjunction and its reason."""
    signal = syntax.signal_at(index + 1)
    if not (signal and signal.cue.kind == "preposition" and syntax[index].tag.startswith("NN")):
        return False
    openers = [each for each in syntax.signals if each.start < index - 1 and each.cue.kind in ("reason", "condition")]
    if not openers or syntax[openers[-1].start - 1].low in ("such", "well") or not syntax.is_noun(index - 1):
        return False
    return not any(word.tag in (*FINITE, ",") for word in syntax.words[openers[-1].end : index])


def _acts_as_verb(syntax: Syntax, index: int) -> bool:
    """A participle may stand in a noun phrase instead: "due to rising prices", "Reducing ozone will help"."""
    word = syntax[index]
    if word.tag not in ("VBG", "VBN", "VBD"):
        return word.tag.startswith("V") or word.tag == "MD"
    at = syntax.before(index)
    before, after = syntax[at], syntax[index + 1]
    if word.low in _PREPOSITIONAL and before.low not in BE | HAVE:
        return False
    if (word.low, singular(after.low)) in lexicon.COMPOUNDS:
        return False
    if before.tag in ("JJ", "CD") and _is_main_past(syntax, index, at):
        return True
    if word.low in AUXILIARIES or (before.low in AUXILIARIES and before.tag != "POS" and word.dep != "amod"):
        return not _is_adjective_after_have(syntax, index, at)
    if before.tag in (",", "CC") and (word.low in lexicon.FILLERS or _opens_subject(syntax, index)):
        return not after.tag.startswith((*_IN_NOUN_PHRASE, "DT"))
    if word.tag == "VBG":
        return _is_verbal_gerund(syntax, index, at)
    if not after.tag.startswith(_IN_NOUN_PHRASE):
        return before.tag not in ("DT", "PRP$") or before.low in lexicon.PRONOUNS
    if before.tag in ("CC", ","):
        return (word.dep != "amod" or _follows_verb_of_change(syntax, index)) and not _in_open_list(syntax, index)
    if before.low in ("this", "that", "these"):
        return word.dep != "amod"
    return not (at < 0 or before.tag in _BEFORE_NOUN or before.tag.startswith("V"))


def _is_main_past(syntax: Syntax, index: int, at: int) -> bool:
    """A subject may end in an adjective or a date: "the water available drew herds", "a law of 1990 cut smog"."""
    ends_subject = syntax.is_noun(at - 1) or (syntax[at].tag == "CD" and lexicon.is_time(syntax[at].low))
    only_tense = sum(word.tag in FINITE for word in syntax.words) == 1
    return ends_subject and syntax[index].tag == "VBD" and (syntax[index].dep == "ROOT" or only_tense)


def _follows_verb_of_change(syntax: Syntax, index: int) -> bool:
    """In "raised yields and reduced poverty", nothing raises a "reduced poverty"."""
    earlier = [each for each in syntax.signals if each.start < index and syntax[each.start].tag.startswith("V")]
    return syntax[index].low in changes.VERBS and any(
        signal.cue.change and syntax[signal.start].tag in ("VBD", "VBN") and syntax[signal.start].dep != "amod"
        for signal in earlier[-1:]
    )


def _is_adjective_after_have(syntax: Syntax, index: int, at: int) -> bool:
    """People who "have limited access" have not limited it."""
    return syntax[at].low in HAVE and syntax[index].low == "limited" and singular(syntax[at - 1].low) in lexicon.PEOPLE


def _opens_subject(syntax: Syntax, index: int) -> bool:
    """Whether a finite verb follows the participle's noun phrase at once, as in ", cutting taxes will"."""
    after = index + 1
    while syntax[after].tag.startswith((*_IN_NOUN_PHRASE, "DT")) or syntax[after].low == "of":
        after += 1
    return after > index + 1 and syntax[after].tag in ("MD", "VBZ", "VBP") and syntax[index].tag != "VBD"


def _is_verbal_gerund(syntax: Syntax, index: int, at: int) -> bool:
    word, before, signal = syntax[index], syntax[at], syntax.signal_at(index)
    takes_object = syntax[index + 1].tag.startswith(("NN", "JJ", "DT", "PRP", "VB", "RB", "CD"))
    if before.low == "by":
        passive = syntax[syntax.before(at)].tag in ("VBN", "VBD") and syntax.signal_before(syntax.before(at) + 1)
        return takes_object and not passive
    if at < 0 or before.tag in _BEFORE_NOUN or before.low in SUBORDINATORS:
        return before.low == "while"
    if before.tag.startswith("V"):
        return before.low in RAISING or before.low in BE
    if signal and signal.cue.kind == "verb":
        sure = word.low in changes.SELDOM_ADJECTIVES or signal.cue.change is None
        sure = sure or syntax[index + 1].tag == "DT" or at < index - 1
        likely = word.dep != "amod" and not _in_open_list(syntax, index)
        return (takes_object or signal.end > index + 1) and (sure or likely)
    compound = at == index - 1 and syntax[index + 1].tag in (".", ",") and word.low not in changes.VERBS
    return word.dep in ("acl", "advcl", "xcomp", "ccomp", "ROOT") and before.tag != "CC" and not compound


def _in_open_list(syntax: Syntax, index: int) -> bool:
    """Whether a list that began after "due to", "caused by" or "such as" is still open."""
    for at in range(index - 1, -1, -1):
        signal = syntax.signal_before(at + 1)
        prepositional = signal and signal.cue.kind == "preposition" and not signal.cue.needs
        if (
            prepositional
            or syntax[at].low in ("such", "including")
            or (syntax[at].low == "by" and syntax.signal_before(at))
        ):
            return syntax[index].tag != "VBD" or (syntax[index - 1].low == "," and syntax[index].dep != "ROOT")
        if syntax[at].tag in FINITE and syntax[at - 1].tag not in (",", "IN"):
            return False
    return False
