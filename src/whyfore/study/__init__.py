"""A study is a folder: its settings, its stages, their cache and the saved results."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from whyfore.study.delphi import import_model
    from whyfore.study.examples import new_study
    from whyfore.study.study import Study

# Loaded on first use, so that finding a study unchanged costs no heavy import.
_HOMES = {"Study": "study", "import_model": "delphi", "new_study": "examples"}

__all__ = ["Study", "import_model", "new_study"]


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
