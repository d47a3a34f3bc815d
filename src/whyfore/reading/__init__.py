"""From documents to causal statements."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from whyfore.reading.statement import Reading, Statement, statements_table

if TYPE_CHECKING:
    from whyfore.reading.documents import SUFFIXES, read_documents
    from whyfore.reading.settings import LanguageModelSettings, ReaderSettings
    from whyfore.reading.text import read_text

# Loaded on first use, so that code which only handles statements pays for no reader.
_HOMES = {
    "LanguageModelSettings": "settings",
    "ReaderSettings": "settings",
    "SUFFIXES": "documents",
    "read_documents": "documents",
    "read_text": "text",
}

__all__ = [
    "SUFFIXES",
    "LanguageModelSettings",
    "ReaderSettings",
    "Reading",
    "Statement",
    "read_documents",
    "read_text",
    "statements_table",
]


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
