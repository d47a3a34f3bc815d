"""Keeps a fit ready for the study as it is: a quick one at once, and the full one when the edits pause."""

import logging
import threading
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from whyfore.analysis.record import series_names
from whyfore.common import progress
from whyfore.common.errors import WhyforeError
from whyfore.model.fitted import Fit
from whyfore.present.drawing import fitted_rows
from whyfore.study.settings import USUAL_HORIZONS
from whyfore.study.study import Study
from whyfore.web.full_fit import Tally, full_fit
from whyfore.web.snapshot import Job

_PAUSE_SECONDS = 1.5  # edits come in runs, and each would throw the full fit away


@dataclass(frozen=True, eq=False)
class Fitted:
    """A fit and the `key` of its job. `number` rises with each new one."""

    fit: Fit
    key: str
    number: int

    @cached_property
    def names(self) -> list[str]:
        return series_names(self.fit)

    def rows(self, region: str | None) -> dict[tuple[str, str], dict[str, Any]]:
        """`fit.edges(region)`, by cause and effect."""
        if region not in self._rows:
            self._rows[region] = fitted_rows(self.fit, region)
        return self._rows[region]

    @cached_property
    def _rows(self) -> dict[str | None, dict[tuple[str, str], dict[str, Any]]]:
        return {}


@dataclass(frozen=True)
class Work:
    """The fit that is under way, "quick" or "full", with its current step and the share of that which is done."""

    kind: str
    step: str = ""
    done: float = 0


class _SupersededError(Exception):
    pass


class Fitter:
    """`latest` may be of an earlier job than the one asked for. `failure` says why the job's fit could not be made."""

    def __init__(self, study: Study, full: bool = True) -> None:
        self.latest: Fitted | None = None
        self.work: Work | None = None
        self.failure: str | None = None
        self._study, self._full = study, full
        self._job: Job | None = None
        self._closed = self._warm = False
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def ask(self, job: Job) -> None:
        """Drop whatever is under way, unless it is the same job."""
        with self._changed:
            if self._job is None or self._job.key != job.key:
                self._job, self.work, self.failure = job, Work("quick"), None
                self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._thread.join(1)

    def _run(self) -> None:
        job = None
        while job := self._next(job):
            failure = None
            try:
                self._fit(job)
            except _SupersededError:
                continue
            except WhyforeError as error:
                failure = str(error)
            except Exception as error:  # the page must not wait for ever on a thread that has died
                logging.getLogger(__name__).exception("The fit failed.")
                failure = f"The fit failed on a fault in Whyfore ({type(error).__name__}). The terminal has more."
            with self._changed:
                if self._wanted(job):
                    self.work, self.failure = None, failure

    def _next(self, last: Job | None) -> Job | None:
        with self._changed:
            self._changed.wait_for(lambda: self._closed or self._job is not last)
            return None if self._closed else self._job

    def _wanted(self, job: Job) -> bool:
        return self._job is job and not self._closed

    def _fit(self, job: Job) -> None:
        if stored := self._study.fit_stored_under(job.inputs):
            self._show(job, stored, None)
            if not self._warm:  # so that the first edit need not wait for the kernels to load
                with suppress(WhyforeError):
                    self._quick(job)
            return
        self._show(job, self._quick(job), Work("full") if self._full else None)
        with self._changed:
            if not self._full or self._changed.wait_for(lambda: not self._wanted(job), _PAUSE_SECONDS):
                return
        if fit := full_fit(job, lambda: self._wanted(job), lambda *step: self._report(job, Work("full", *step))):
            self._study.store_fit_under(job.inputs, fit)
            self._show(job, fit, None)

    def _quick(self, job: Job) -> Fit:
        from whyfore.model.fitting import fit

        def check(step: str, done: float) -> None:
            if not self._wanted(job):
                raise _SupersededError

        with progress.listening(Tally(check)):
            found = fit(job.graph, job.data, **{**job.options, "quick": True})
        self._warm = True
        return found

    def _report(self, job: Job, work: Work) -> None:
        with self._changed:
            if self._wanted(job):
                self.work = work

    def _show(self, job: Job, fit: Fit, next_work: Work | None) -> None:
        fit.forecast(job.horizon or USUAL_HORIZONS[fit.step])  # the fit keeps the baseline for the page's first request
        with self._changed:
            if self._wanted(job):
                self.latest, self.work = Fitted(fit, job.key, self.latest.number + 1 if self.latest else 1), next_work
