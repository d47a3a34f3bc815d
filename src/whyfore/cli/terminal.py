"""Progress bars and notes on standard error."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from whyfore.common import progress

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID


class _Bars:
    """Bars that vanish when their step ends. They are drawn only while a step runs, so results never mix with them."""

    @cached_property
    def _display(self) -> Progress:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

        console = Console(stderr=True)
        columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
        return Progress(
            *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
        )

    def _task(self, task: int) -> TaskID:
        from rich.progress import TaskID

        return TaskID(task)

    def start(self, label: str, total: int | None) -> int:
        self._display.start()
        return self._display.add_task(label, total=total)

    def advance(self, task: int) -> None:
        self._display.advance(self._task(task))

    def finish(self, task: int) -> None:
        self._display.remove_task(self._task(task))
        if not self._display.tasks and not self._display.disable:
            self._display.stop()

    def note(self, text: str) -> None:
        self._display.console.print(text, markup=False, highlight=False, emoji=False, soft_wrap=True)


@contextmanager
def showing_progress() -> Iterator[None]:
    """Show the block's progress and notes."""
    with progress.listening(_Bars()):
        yield
