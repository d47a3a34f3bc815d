"""PDF files: each page's lines and where they stand."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pypdfium2 as pdfium

from whyfore.reading.formats.extract import MOST_PAGES, Extract, UnreadableError, page_list
from whyfore.reading.formats.layout import Line, running_text

_one_at_a_time = threading.Lock()  # PDFium is not thread-safe
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?")  # PDFium writes these two for a hyphen at a line's end
_GUTTER = 1.0  # in heights of a line
_SCAN_CHARACTERS = 120  # a scan may still carry a stamp or a page number as text


def read_pdf(content: bytes) -> Extract:
    """The text in reading order, without running headers and footers. Pages that are pictures are noted."""
    pages, scans = [], []
    try:
        with _one_at_a_time, closing(pdfium.PdfDocument(content)) as document:
            if len(document) > MOST_PAGES:
                raise UnreadableError(f"it has {len(document):,} pages, and the limit is {MOST_PAGES:,}. Split it.")
            for number in range(len(document)):
                with closing(document[number]) as page, closing(page.get_textpage()) as text:
                    pages.append(list(_lines(text, page.get_bbox())))
                    if text.count_chars() < _SCAN_CHARACTERS and _is_picture(page):
                        scans.append(number + 1)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise UnreadableError("it is encrypted. Save a copy with no password.") from error
        raise UnreadableError("it is damaged, or not a PDF. Download or export it again.") from error
    if scans and len(scans) == sum(1 for number, lines in enumerate(pages, 1) if lines or number in scans):
        raise UnreadableError("it is scanned: its pages are pictures. Run text recognition (OCR) on it first.")
    notes = (f"passed over {page_list(scans)}: scanned, or a picture with no text",) if scans else ()
    return Extract(running_text(pages), True, notes)


def _is_picture(page: Any) -> bool:
    width, height = page.get_size()
    bounds = (image.get_bounds() for image in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
    return bool(sum((right - left) * (top - bottom) for left, bottom, right, top in bounds) > 0.3 * width * height)


def _lines(text: Any, bounds: tuple[float, float, float, float]) -> Iterator[Line]:
    """Runs of words on one baseline, cut at any gap as wide as a gutter."""
    characters = text.get_text_range()
    if len(characters) != text.count_chars():  # the string and the boxes must share their indices
        codes = (pdfium.raw.FPDFText_GetUnicode(text, index) for index in range(text.count_chars()))
        characters = "".join(chr(code) if 0 < code < 0xD800 or 0xE000 <= code < 0x110000 else " " for code in codes)
    page_height = bounds[3] - bounds[1] or 1
    line = None
    for word in _WORD.finditer(characters):
        spelt = word.group().replace("\x02", "-").replace("\ufffe", "-")
        left, bottom, right, top = text.get_charbox(word.start(), loose=True)
        if line and abs(bottom - line.bottom) < 0.6 * line.height and -1 < (left - line.right) / line.height < _GUTTER:
            line.text += f" {spelt}"
        elif line and len(line.text) == 1 and abs(bottom - line.bottom) < line.height and left > line.right:
            line.text, line.height = f"{line.text} {spelt}", max(top - bottom, 1)  # a bullet and its item
        else:
            if line:
                yield line
            line = Line(spelt, left, right, bottom, max(top - bottom, 1), (bottom - bounds[1]) / page_height)
        line.right = max(right, text.get_charbox(word.end() - 1, loose=True)[2])
    if line:
        yield line
