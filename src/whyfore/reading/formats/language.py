"""Tell English from other languages by its commonest words, so that no document passes as having nothing to say."""

import re
from collections import Counter
from dataclasses import replace

from whyfore.reading.formats.extract import Extract, UnreadableError
from whyfore.reading.inflection import listed

_ENGLISH = listed(
    "the of and to is are was were that with by from has have this which be been will it at or not their due because"
)
_OTHERS = {
    "French": listed("le la les des du de et est une dans pour sur au aux qui que ont sont par pas"),
    "Spanish": listed("el la los las de del y en que por con una para se es ha han su"),
    "Portuguese": listed("o os da dos das de e em que por com uma para não na ao foi"),
    "German": listed("der die das und ist von mit den dem nicht zu ein eine auf für durch im"),
    "Italian": listed("il la di e che per con una del della dei gli sono nel ha"),
    "Dutch": listed("de het een en van dat op voor met zijn niet door"),
    "Swahili": listed("na ya wa kwa katika za ni la cha kuwa"),
    "Indonesian": listed("yang dan di dari untuk dengan ini pada tidak"),
}
_WORD = re.compile(r"[^\W\d_]+")
_LAST_LATIN = "\u024f"
_STRETCH = re.compile(r"(?:[^\n\f]+\n?){1,200}")
_PROSE_WORDS = 30


def english_part(extract: Extract) -> Extract:
    """Blank the paragraphs in other languages, and note them. Refuse a document that has little else."""
    amounts: Counter[str] = Counter()

    def blanked(stretch: re.Match[str]) -> str:
        language = _language(stretch.group())
        amounts[language or ""] += len(stretch.group())
        return stretch.group() if language in (None, "English") else " " * len(stretch.group())

    text = _STRETCH.sub(blanked, extract.text)
    english, unknown = amounts.pop("English", 0), amounts.pop("", 0)
    foreign = amounts.total()
    if not english and not foreign and _lacks_english(text):
        amounts["another language"] = foreign = unknown
    if not foreign:
        return extract
    language = amounts.most_common(1)[0][0]
    if english < foreign / 10:
        raise UnreadableError(f"it seems to be in {language}, and only English is read. Translate it first.")
    share = foreign / (english + foreign + unknown)
    notes = (f"passed over {share:.0%} of the text, which seems to be in {language}",) if share >= 0.01 else ()
    return replace(extract, text=text, notes=extract.notes + notes)


def _language(paragraph: str) -> str | None:
    """None for a heading, a table or a paragraph too short to tell."""
    words = _WORD.findall(paragraph)
    english = sum(word.lower() in _ENGLISH for word in words)
    if english * 8 > len(words):
        return "English"
    if 2 * sum(len(word) for word in words if word[-1] > _LAST_LATIN) > sum(map(len, words)) > 5:
        return "another language"
    counts = {name: sum(word in common for word in words) for name, common in _OTHERS.items()}
    likeliest = max(counts, key=counts.__getitem__)
    if counts[likeliest] >= max(2, 2 * english + 1, len(words) / 8):
        return likeliest
    return "English" if english >= max(2, len(words) / 20) else None


def _lacks_english(text: str) -> bool:
    """Whether there is prose with hardly a word that the reader knows."""
    from whyfore.reading.rules.cues import FIRST_WORDS

    words = _WORD.findall(text[:100_000].lower())
    known = sum(word in _ENGLISH or (len(word) > 3 and word in FIRST_WORDS) for word in words)
    return len(words) >= (_PROSE_WORDS if text.isascii() else 8) and known * 50 < len(words)
