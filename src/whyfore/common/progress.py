"""Progress and notes. The library reports them here, and whoever is listening shows them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol


class Listener(Protocol):
    """Shows progress: the command line draws bars, the workbench a status line."""

    def start(self, label: str, total: int | None) -> int: ...
    def advance(self, task: int) -> None: ...
    def finish(self, task: int) -> None: ...
    def note(self, text: str) -> None: ...


_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    """Send the block's progress to `listener`; None silences it."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def task(label: str, total: int | None = None) -> Iterator[Callable[[], None]]:
    """A long step. Call what it yields once for each of the `total` pieces done."""
    listener = _listener.get()
    if listener is None:
        yield lambda: None
        return
    started = listener.start(label, total)
    try:
        yield lambda: listener.advance(started)
    finally:
        listener.finish(started)


def note(text: str) -> None:
    """Tell the user something that is not a result."""
    if listener := _listener.get():
        listener.note(text)
