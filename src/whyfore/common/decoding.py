"""Bytes into text, for tables and documents alike."""

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]


def text_of(data: bytes, encoding: str | None = None) -> str | None:
    """The text without its byte-order mark, or None if it is not in `encoding` or any that English is saved in.

    Valid UTF-8 is UTF-8, even where another reading looks tidier, as "âˆ’1" does beside "−1".
    """
    unmarked = ["utf_16_le"] if b"\0" in data[:100] else []  # almost any bytes would pass for it
    matches = from_bytes(data, cp_isolation=[encoding] if encoding else _ENCODINGS + unmarked, threshold=100)
    match = next((one for one in matches if one.encoding == "utf_8" and "\0" not in str(one)), matches.best())
    return None if match is None else str(match).removeprefix("\ufeff")
