"""The main job: bring a study's out/ up to date. An unchanged study is recognised before any heavy import."""

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from whyfore.common import progress
from whyfore.study import outfolder
from whyfore.study.cache import digest
from whyfore.study.layout import Layout

BRIEFING = "briefing.html"


@dataclass(frozen=True)
class Run:
    """What is in `out`. `summary` holds plain values: quick, converged, notes, questions, edges and outlook."""

    out: Path
    files: tuple[str, ...]
    unchanged: bool
    summary: dict[str, Any]

    @property
    def briefing(self) -> Path | None:
        return self.out / BRIEFING if BRIEFING in self.files else None


def run_study(folder: Path, seed: int | None = None, quick: bool = False, executor: Executor | None = None) -> Run:
    """Write the study's results, unless those in out/ already answer for its files as they are."""
    out = Layout.of(folder).out

    def key(named_files: Iterable[str]) -> str:
        others = [folder / name for name in named_files]
        return digest([folder.resolve().name, Layout.of(folder).inputs(), others, seed, quick])

    def last_run() -> Run | None:
        last = outfolder.published(out)
        if last is None or last.key != key(last.summary["named_files"]):
            return None
        return Run(out, last.files, True, last.summary)

    if run := last_run():
        return run
    from whyfore.study.publish import Results, write_results
    from whyfore.study.study import Study

    study = Study(folder, executor)
    if not out.exists():
        study.structure()  # so that a folder which is no study is left as it was
    with outfolder.locked(out):
        while not (run := last_run()):
            named = study.settings.named_files()
            started = key(named)
            results = Results.of(study, seed, quick)
            summary = results.summary() | {"named_files": named}
            with outfolder.staging(out) as staged:
                write_results(results, staged)
                if key(study.settings.named_files()) == started:
                    files = outfolder.publish(out, started if results.repeatable else "", summary)
                    return Run(out, files, False, summary)
            progress.note("The study's files changed during the run. Taking in the changes.")
    return run
