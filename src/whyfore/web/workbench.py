"""One study being worked on: its edits go through here, and changes made by hand are noticed here."""

import logging
import os
import threading
import uuid
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from whyfore.common.errors import WhyforeError
from whyfore.study.edits import Editor
from whyfore.study.study import Study
from whyfore.web.fitter import Fitter
from whyfore.web.moment import Moment
from whyfore.web.snapshot import Snapshot

_WATCH_SECONDS = 0.5


class Workbench:
    """Threads may share it. Edits take turns, and nothing else waits for them. `full=False` keeps to quick fits."""

    def __init__(self, study: Study, full: bool = True) -> None:
        self.study = study
        self._editor, self._fitter = Editor(study), Fitter(study, full)
        self._snapshot = Snapshot(study.title)
        self._session, self._changes, self._reading = uuid.uuid4().hex[:8], 0, True
        self._turn, self._closed = threading.Lock(), threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def now(self) -> Moment:
        return Moment(self._snapshot, self._fitter.latest)

    def status(self) -> dict[str, Any]:
        """`version` changes whenever any other answer would."""
        changes, work, moment = self._changes, self._fitter.work, self.now()
        problem = moment.snapshot.problem or self._fitter.failure
        return {
            "version": f"{self._session}.{changes}.{moment.fitted.number if moment.fitted else 0}",
            "fit": moment.about_fit(),
            "work": {"kind": "reading", "step": "", "done": 0} if self._reading else work,
            "problem": problem and self.without_folder(problem),
            "undo": next(reversed(self._editor.history), None),
            "redo": next(reversed(self._editor.undone), None),
        }

    def edit(self, change: Callable[[Editor], str]) -> str:
        """Make an edit, and start on its fit."""
        with self._turn:
            try:
                return change(self._editor)
            finally:
                self._refresh()

    def without_folder(self, message: str) -> str:
        """A message with the study's files named from within it."""
        folder = self.study.folder
        return message.replace(f"{folder}{os.sep}", "").replace(str(folder), folder.name)

    def close(self) -> None:
        self._closed.set()
        self._fitter.close()

    def _watch(self) -> None:
        while not self._closed.is_set():
            with self._turn:
                self._refresh()
            self._closed.wait(_WATCH_SECONDS)

    def _refresh(self) -> None:
        before, revision = self._snapshot, ""
        try:
            if (revision := self._editor.revision) == before.revision:
                return
            self._reading = True
            self._editor.look()
            snapshot = Snapshot.of(self.study, revision)
            if self._editor.revision != revision:  # it may mix two states of the files, so the next look starts again
                return
            self._snapshot = snapshot
            if snapshot.job:
                self._fitter.ask(snapshot.job)
        except (WhyforeError, OSError) as error:
            self._snapshot = replace(before, revision=revision, problem=str(error))
        except Exception as error:  # the watcher must outlive it, or later changes would go unnoticed
            logging.getLogger(__name__).exception("The study could not be read.")
            problem = f"Reading failed on a fault in Whyfore ({type(error).__name__}). The terminal has more."
            self._snapshot = replace(before, revision=revision, problem=problem)
        finally:
            self._changes += (self._snapshot.revision, self._snapshot.problem) != (before.revision, before.problem)
            self._reading = False
