"""The one path by which independent jobs run: on local threads, or on any executor that the caller brings."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor, as_completed
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

from whyfore.common import progress


def core_count() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def one_thread_each() -> AbstractContextManager[object]:
    """Keep linear algebra on the calling thread: jobs already fill the cores, and threads would change rounding."""
    limiter: AbstractContextManager[object] = _thread_pools().limit(limits=1)
    return limiter


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def run_jobs[Job, Result](
    work: Callable[[Job], Result], jobs: Sequence[Job], label: str, executor: Executor | None = None
) -> list[Result]:
    """`work(job)` for every job, in the jobs' order. Each job carries its own seed, so workers never change results.

    The default is a thread for each core, which suits kernels that release the GIL. For another executor, `work` and
    the jobs must pickle.
    """
    with progress.task(label, len(jobs)) as advance:
        if executor is None and len(jobs) <= 1:
            return [work(job) for job in jobs]
        pool = executor or ThreadPoolExecutor(core_count())
        futures = [pool.submit(work, job) for job in jobs]
        try:
            for future in as_completed(futures):
                future.result()
                advance()
            return [future.result() for future in futures]
        finally:
            for future in futures:
                future.cancel()
            if executor is None:
                pool.shutdown(wait=False)
