"""Word documents."""

import zipfile
from collections.abc import Iterator
from io import BytesIO
from typing import Any

import docx
from docx.oxml.ns import qn

from whyfore.reading.formats.extract import MOST_UNPACKED_MEGABYTES, Extract, UnreadableError, check_size
from whyfore.reading.sentences import PAGE_BREAK

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # the container of encrypted documents, and of the old .doc
_CHARACTERS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_PARAGRAPH, _TEXT, _BREAK, _LAID_OUT_BREAK = map(qn, ("w:p", "w:t", "w:br", "w:lastRenderedPageBreak"))
# A text box is stored twice, and moved text stays at its old place too.
_COPIES = ("{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback", qn("w:moveFrom"), qn("w:del"))


def read_docx(content: bytes) -> Extract:
    """Paragraphs, tables and text boxes, with tracked changes accepted. Pages are as Word last laid them out."""
    if content.startswith(_COMPOUND_FILE):
        raise UnreadableError("it is encrypted, or in Word's old format. Save it as .docx with no password.")
    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            check_size(sum(part.file_size for part in archive.infolist()), MOST_UNPACKED_MEGABYTES, "it unpacks to")
        body = docx.Document(BytesIO(content)).element.body
    except UnreadableError:
        raise
    except Exception as error:  # zipfile, zlib, lxml and python-docx each raise their own
        raise UnreadableError("it is damaged, or not a Word document. Open it and save it again as .docx.") from error
    laid_out = next(body.iter(_LAID_OUT_BREAK), None) is not None
    text = "".join(_pieces(body, laid_out)).rstrip()
    return Extract(text, PAGE_BREAK in text)


def _pieces(parent: Any, laid_out: bool) -> Iterator[str]:
    for element in parent:
        if element.tag == _TEXT:
            yield element.text or ""
        elif element.tag == _LAID_OUT_BREAK:
            yield PAGE_BREAK
        elif element.tag == _BREAK and element.get(qn("w:type")) == "page":
            yield "\n" if laid_out else PAGE_BREAK
        elif element.tag not in _COPIES and element.tag != qn("w:pPr"):
            yield _CHARACTERS.get(element.tag, "")
            yield from _pieces(element, laid_out)
            yield "\n\n" * (element.tag == _PARAGRAPH)
