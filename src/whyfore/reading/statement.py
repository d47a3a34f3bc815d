"""What a sentence says about one thing driving another."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Statement:
    """One cause and one effect, with the place where they were found.

    `sign` relates the two phrases once the words of change are taken out: "less rain raises prices" has the cause
    "rain", the effect "prices" and the sign -1. It is None where the sentence gives no direction ("affects").
    `negated` means that the sentence denies the effect. `span` counts characters in the document's text.
    """

    cause: str
    effect: str
    sign: int | None
    cause_adjective: str | None = None
    effect_adjective: str | None = None
    negated: bool = False
    hedged: bool = False
    sentence: str = ""
    document: str = ""
    page: int | None = None
    span: tuple[int, int] | None = None
    rule: str = ""
    amount: str | None = None
    delay: str | None = None
