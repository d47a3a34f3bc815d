"""Files to text. Each format's library loads only when a file of that format is met."""

from importlib import import_module
from pathlib import Path

from whyfore.reading.formats.extract import MOST_MEGABYTES, Extract, UnreadableError, check_size, decode
from whyfore.reading.sentences import PAGE_BREAK

__all__ = ["TEXT_SUFFIXES", "Extract", "UnreadableError", "extract_text", "load_bytes"]

_READERS = {
    ".md": ("markup", "read_markdown"),
    ".markdown": ("markup", "read_markdown"),
    ".pdf": ("pdf", "read_pdf"),
    ".docx": ("word", "read_docx"),
    ".html": ("markup", "read_html"),
    ".htm": ("markup", "read_html"),
}
TEXT_SUFFIXES = (".txt", *_READERS)


def load_bytes(path: Path) -> bytes:
    try:
        check_size(path.stat().st_size, MOST_MEGABYTES, "it is")
        return path.read_bytes()
    except FileNotFoundError as error:
        raise UnreadableError("there is no such file. Check its name.") from error
    except OSError as error:
        raise UnreadableError(f"it cannot be opened ({error.strerror}).") from error


def extract_text(content: bytes, suffix: str) -> Extract:
    """The text of a document, or an `UnreadableError` that says why there is none."""
    if suffix not in TEXT_SUFFIXES:
        raise UnreadableError(
            f"{suffix or 'a file with no suffix'} is not read. Save it as .pdf, .docx, .html, .md or .txt."
        )
    if not content.strip():
        raise UnreadableError("it is empty.")
    if content.startswith(b"%PDF-"):
        suffix = ".pdf"
    if suffix == ".txt":
        text = decode(content).rstrip()
        extract = Extract(text, PAGE_BREAK in text)
    else:
        module, function = _READERS[suffix]
        extract = getattr(import_module(f"{__name__}.{module}"), function)(content)
    if not any(map(str.isalpha, extract.text)):
        raise UnreadableError("it holds no text. If its pages are pictures, run text recognition (OCR) on it first.")
    return extract
