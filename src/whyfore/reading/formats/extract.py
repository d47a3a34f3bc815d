"""What every format gives, the error that it raises, and the limits on documents."""

import re
from dataclasses import dataclass

from whyfore.common.decoding import text_of
from whyfore.common.errors import InputError

MOST_MEGABYTES = 200
MOST_UNPACKED_MEGABYTES = 200
MOST_MARKUP_MEGABYTES = 20
MOST_PAGES = 10_000
MEGABYTE = 2**20
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f]")
_SAMPLE = 100_000


class UnreadableError(InputError):
    """Why a document cannot be read, and the remedy, worded to follow the document's name and a colon."""


@dataclass(frozen=True)
class Extract:
    """A document's text. If it is `paged`, form feeds separate its pages. `notes` name what was passed over."""

    text: str
    paged: bool = False
    notes: tuple[str, ...] = ()


def decode(content: bytes) -> str:
    """Text in any encoding that English is saved in, with every line ending made a line feed."""
    text = text_of(content)
    if text is None or len(_CONTROLS.findall(text[:_SAMPLE])) * 20 > len(text[:_SAMPLE]):
        raise UnreadableError("it is not text. Save it as UTF-8 text, or give it the suffix of its real format.")
    return text.replace("\0", " ").replace("\r\n", "\n").replace("\r", "\n")


def check_size(size: int, most_megabytes: int, what: str) -> None:
    if size > most_megabytes * MEGABYTE:
        raise UnreadableError(f"{what} {size / MEGABYTE:,.0f} MB, and the limit is {most_megabytes} MB. Split it.")


def page_list(pages: list[int]) -> str:
    """Such as "page 3" or "pages 3, 4, 9"."""
    shown = ", ".join(map(str, pages[:12])) + (f" and {len(pages) - 12} more" if len(pages) > 12 else "")
    return f"page{'s' * (len(pages) > 1)} {shown}"
