import errno
import os
import signal
import subprocess
import sys
import threading

import pytest

from whyfore import WhyforeError
from whyfore.common import progress
from whyfore.study import outfolder

# Publishes a second run, and dies just before its nth change to the file system.
DYING_RUN = """
import os, signal, sys
from pathlib import Path
from whyfore.study import outfolder
from tests.study.test_outfolder import publish

out, left = Path(sys.argv[1]), [0]
def count(event, arguments):
    if left[0] and (event.startswith(("os.", "shutil.", "ctypes.")) or event == "open"):
        left[0] -= 1
        if not left[0]:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
for moment in range(1, 1000):
    publish(out, "old", ["a.csv", "b.csv", "gone.csv"])
    if not (child := os.fork()):
        left[0] = moment
        publish(out, "new", ["a.csv", "b.csv", "added.csv"])
        os._exit(0)
    status = os.waitpid(child, 0)[1]
    print(sorted((path.name, path.read_text()) for path in out.glob("[!.]*")))
    if not status:
        break
"""


def publish(out, run, names):
    with outfolder.locked(out), outfolder.staging(out) as folder:
        for name in names:
            (folder / name).write_text(run)
        outfolder.publish(out, run, {"run": run})


def contents(out):
    return {path.name: path.read_text() for path in out.glob("[!.]*")}


@pytest.mark.parametrize("can_exchange", [True, False])
def test_a_run_replaces_the_last_and_leaves_other_files(tmp_path, monkeypatch, can_exchange):
    if not can_exchange:
        monkeypatch.setattr(outfolder, "_exchange", lambda *_: False)
    out = tmp_path / "out"
    publish(out, "old", ["a.csv", "gone.csv"])
    (out / "mine.txt").write_text("mine")
    folder = out.stat().st_ino
    publish(out, "new", ["a.csv"])
    assert contents(out) == {"a.csv": "new", "mine.txt": "mine"}
    assert out.stat().st_ino == folder
    assert list(tmp_path.iterdir()) == [out]


def test_results_count_as_published_only_while_they_are_untouched(tmp_path):
    publish(tmp_path / "out", "run", ["a.csv"])
    assert outfolder.published(tmp_path / "out") == ("run", ("a.csv",), {"run": "run"})
    (tmp_path / "out" / "a.csv").write_text("nur")
    assert outfolder.published(tmp_path / "out") is None


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs POSIX")
def test_a_run_killed_at_any_moment_leaves_one_whole_set(tmp_path, pytestconfig):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "mine.txt").write_text("mine")
    command = [sys.executable, "-c", DYING_RUN, tmp_path / "out"]
    seen = subprocess.run(command, capture_output=True, text=True, check=True, cwd=pytestconfig.rootpath).stdout
    old = [("a.csv", "old"), ("b.csv", "old"), ("gone.csv", "old"), ("mine.txt", "mine")]
    new = [("a.csv", "new"), ("added.csv", "new"), ("b.csv", "new"), ("mine.txt", "mine")]
    assert len(seen.splitlines()) > 30
    assert set(seen.splitlines()) == {str(old), str(new)}


def test_a_full_disk_leaves_the_last_results(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    publish(tmp_path / "out", "old", ["a.csv", "b.csv"])
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(WhyforeError, match="No space left"):
        publish(tmp_path / "out", "new", ["a.csv", "b.csv"])
    assert contents(tmp_path / "out") == {"a.csv": "old", "b.csv": "old"}


def test_a_second_run_waits_for_the_first(tmp_path, monkeypatch):
    waiting = threading.Event()
    monkeypatch.setattr(progress, "note", lambda _: waiting.set())
    second = threading.Thread(target=publish, args=(tmp_path / "out", "second", ["a.csv"]))
    with outfolder.locked(tmp_path / "out"):
        second.start()
        assert waiting.wait(30)
        with outfolder.staging(tmp_path / "out") as folder:
            (folder / "a.csv").write_text("first")
            outfolder.publish(tmp_path / "out", "first", {})
        assert contents(tmp_path / "out") == {"a.csv": "first"}
    second.join()
    assert contents(tmp_path / "out") == {"a.csv": "second"}
