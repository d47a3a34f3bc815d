"""Charts, graph drawings, the briefing and exports."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from whyfore.present.exports import export

__all__ = ["export"]


def __getattr__(name: str) -> Any:
    if name == "export":  # loaded on first use, so that attaching the notebook displays costs nothing
        return import_module(f"{__name__}.exports").export
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
