"""Just enough English morphology to look words up in lists."""

import re
from functools import lru_cache

_IRREGULAR_PASTS = {
    "arise": "arose arisen",
    "bring": "brought",
    "come": "came",
    "cut": "",
    "drive": "drove driven",
    "fall": "fell fallen",
    "give": "gave given",
    "go": "went gone",
    "grow": "grew grown",
    "hit": "",
    "hold": "held",
    "hurt": "",
    "keep": "kept",
    "lead": "led",
    "leave": "left",
    "let": "",
    "lose": "lost",
    "make": "made",
    "mean": "meant",
    "put": "",
    "rise": "rose risen",
    "see": "saw seen",
    "send": "sent",
    "set": "",
    "shrink": "shrank shrunk",
    "sink": "sank sunk",
    "speed": "sped",
    "spread": "",
    "take": "took taken",
}
_IRREGULAR_PLURALS = {
    "children": "child",
    "women": "woman",
    "men": "man",
    "lives": "life",
    "crises": "crisis",
    "viruses": "virus",
    "gases": "gas",
    "surpluses": "surplus",
}
_NOT_PLURAL = ("ss", "us", "is", "ics", "news", "species", "diabetes", "measles", "series", "gas", "goods")


def listed(text: str) -> frozenset[str]:
    """The words of a list that is written with spaces between them."""
    return frozenset(text.split())


def verb_forms(verb: str) -> set[str]:
    """The verb with its -s, -ing and past forms, in both spellings. A few spare forms that no one writes do no harm."""
    stems = {verb[:-1] if verb.endswith("e") else verb}
    if re.search(r"[^aeiou][aeiou]{1,2}[bdglmnprt]$", verb):
        stems.add(verb + verb[-1])
    ends_in_y = bool(re.search(r"[^aeiou]y$", verb))
    present = verb[:-1] + "ies" if ends_in_y else verb + ("es" if verb.endswith(("s", "sh", "ch", "x", "o")) else "s")
    pasts = {verb[:-1] + "ied"} if ends_in_y else {stem + "ed" for stem in stems}
    if verb in _IRREGULAR_PASTS:
        pasts = set(_IRREGULAR_PASTS[verb].split())
    forms = {verb, present, *pasts, *(stem + "ing" for stem in stems)}
    return forms | {re.sub(r"iz(e|es|ed|ing)$", r"is\1", form) for form in forms}


def inflected(verbs: str) -> frozenset[str]:
    """Every form of every verb in a list."""
    return frozenset(form for verb in verbs.split() for form in verb_forms(verb))


@lru_cache(maxsize=20_000)
def singular(noun: str) -> str:
    """The singular of a lower-case noun."""
    if noun in _IRREGULAR_PLURALS:
        return _IRREGULAR_PLURALS[noun]
    if len(noun) < 4 or not noun.endswith("s") or (noun.endswith(_NOT_PLURAL) and not noun.endswith("demics")):
        return noun
    if noun.endswith("ies"):
        return noun[:-3] + "y"
    return noun[:-2] if noun.endswith(("sses", "shes", "ches", "xes", "oes")) and "ache" not in noun else noun[:-1]
