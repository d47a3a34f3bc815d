"""What every format gives, the error that it raises, and the limits on documents."""

from dataclasses import dataclass

from charset_normalizer import from_bytes

from whyfore.common.errors import InputError

MOST_MEGABYTES = 200
MOST_UNPACKED_MEGABYTES = 200
MOST_MARKUP_MEGABYTES = 20
MOST_PAGES = 10_000
MEGABYTE = 2**20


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
    match = from_bytes(content, cp_isolation=["utf_8", "utf_16", "utf_16_le", "cp1252"], threshold=1).best()
    if match is None or str(match).count("\0") * 20 > len(str(match)):
        raise UnreadableError("it is not text. Save it as UTF-8 text, or give it the suffix of its real format.")
    return str(match).replace("\0", " ").replace("\r\n", "\n").replace("\r", "\n")


def check_size(size: int, most_megabytes: int, what: str) -> None:
    if size > most_megabytes * MEGABYTE:
        raise UnreadableError(f"{what} {size / MEGABYTE:,.0f} MB, and the limit is {most_megabytes} MB. Split it.")


def page_list(pages: list[int]) -> str:
    """Such as "page 3" or "pages 3, 4, 9"."""
    shown = ", ".join(map(str, pages[:12])) + (f" and {len(pages) - 12} more" if len(pages) > 12 else "")
    return f"page{'s' * (len(pages) > 1)} {shown}"
