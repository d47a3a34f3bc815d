"""A full fit in a process of its own, which yields the processor to the page and can be stopped at any moment."""

import json
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from whyfore.common import progress
from whyfore.common.errors import WhyforeError
from whyfore.model.fitted import Fit
from whyfore.web.snapshot import Job

_NICENESS = 15
_CHECK_SECONDS = 0.05


class Tally:
    """A progress listener that reports the current step's label and the share of it that is done."""

    def __init__(self, report: Callable[[str, float], object]) -> None:
        self._report, self._label, self._done, self._total = report, "", 0, 1

    def start(self, label: str, total: int | None) -> int:
        self._label, self._done, self._total = label, 0, total or 1
        self._report(label, 0)
        return 0

    def advance(self, task: int) -> None:
        self._done += 1
        self._report(self._label, min(self._done / self._total, 1))

    def finish(self, task: int) -> None:
        pass

    def note(self, text: str) -> None:
        pass


def full_fit(job: Job, wanted: Callable[[], bool], report: Callable[[str, float], object]) -> Fit | None:
    """The fit, or None as soon as it is no longer `wanted`."""
    with tempfile.TemporaryDirectory(prefix="whyfore-") as scratch:
        folder = Path(scratch)
        (folder / "job").write_bytes(pickle.dumps((job.graph, job.data, job.options)))
        command = [sys.executable, "-P", "-m", __name__, scratch]  # -P: no module of the current folder is imported
        # In a session of its own, Ctrl-C does not reach it; it ends when its standard input closes.
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True) as child:
            relay = threading.Thread(target=_relay, args=(child, report), daemon=True)
            relay.start()
            while relay.is_alive():
                if not wanted():
                    child.kill()
                relay.join(_CHECK_SECONDS)
            child.wait()
        if not wanted():
            return None
        if (folder / "error").exists():
            raise WhyforeError((folder / "error").read_text("utf-8"))
        if child.returncode:
            raise WhyforeError(f"The full fit stopped with the code {child.returncode}. `whyfore run` may say why.")
        return Fit.load(folder / "fit")


def _relay(child: subprocess.Popen[bytes], report: Callable[[str, float], object]) -> None:
    for line in child.stdout or ():
        with suppress(ValueError, TypeError):
            report(*json.loads(line))


def _end_with_parent(folder: Path) -> None:
    os.read(sys.stdin.fileno(), 1)
    shutil.rmtree(folder, ignore_errors=True)  # it holds the study's data
    os._exit(1)


def _work(folder: Path) -> None:
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    threading.Thread(target=_end_with_parent, args=(folder,), daemon=True).start()
    from whyfore.model.fitting import fit

    graph, data, options = pickle.loads((folder / "job").read_bytes())
    try:
        with progress.listening(Tally(lambda *step: print(json.dumps(step), flush=True))):
            fit(graph, data, **options).save(folder / "fit")
    except WhyforeError as error:
        (folder / "error").write_text(str(error), "utf-8")


if __name__ == "__main__":
    _work(Path(sys.argv[1]))
