"""What every benchmark shares: how a job is measured, and the row that reports it.

A benchmark is a module `benchmarks/bench_NAME.py` with a function `run()` that yields `Row`s and ends with
`if __name__ == "__main__": report(run())`. Run one with `python -m benchmarks.bench_NAME`.
"""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"
MEGABYTE = 2**20


@dataclass(frozen=True)
class Cost:
    """Wall-clock seconds, CPU seconds, the peak of memory added in MB, and what the job returned."""

    seconds: float
    cpu_seconds: float
    megabytes: float
    result: Any = None


@dataclass(frozen=True)
class Row:
    """One job through one interface. `ratio` is how many times better than `peer` it did, in the same run."""

    job: str
    interface: str
    size: str
    cost: Cost
    peer: str = ""
    ratio: float | None = None
    note: str = ""


def measure(job: Callable[[], Any]) -> Cost:
    """Run `job` once in this process. Compile its kernels beforehand."""
    process, done = psutil.Process(), threading.Event()
    before = peak = process.memory_info().rss

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.02):
            peak = max(peak, process.memory_info().rss)

    watcher = threading.Thread(target=watch)
    watcher.start()
    started, cpu_started = time.perf_counter(), time.process_time()
    try:
        result = job()
        seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_started
    finally:
        done.set()
        watcher.join()
    return Cost(seconds, cpu_seconds, (max(peak, process.memory_info().rss) - before) / MEGABYTE, result)


def quickest(job: Callable[[], Any], budget: float = 0.3) -> Cost:
    """The best of as many runs as fit in the budget, since most of these jobs take milliseconds."""
    cost = measure(job)
    seconds, cpu_seconds, spent = cost.seconds, cost.cpu_seconds, cost.cpu_seconds
    while spent < budget:
        started, cpu_started = time.perf_counter(), time.process_time()
        job()
        cpu = time.process_time() - cpu_started
        seconds, cpu_seconds, spent = min(seconds, time.perf_counter() - started), min(cpu_seconds, cpu), spent + cpu
    return Cost(seconds, cpu_seconds, cost.megabytes, cost.result)


def measure_command(*arguments: object, environment: dict[str, str] | None = None) -> Cost:
    """Run `whyfore ARGUMENTS` in a new process, start-up included. Memory is that process's whole peak."""
    command = [sys.executable, "-m", "whyfore", *map(str, arguments)]
    started = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | (environment or {}))
    peak, watched = 0, psutil.Process(child.pid)
    while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
        peak = max(peak, watched.memory_info().rss)
        time.sleep(0.005)
    _, status, usage = ended
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, command)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak / MEGABYTE)


def report(rows: Iterable[Row]) -> str:
    """Print rows as they come, and return them as a Markdown table."""
    lines = ["| Job | Through | Size | Seconds | CPU s | MB | Peer | Times better | Note |", "|---" * 9 + "|"]
    print(*lines, sep="\n")
    for row in rows:
        cost = row.cost
        figures = [_figure(cost.seconds), _figure(cost.cpu_seconds), f"{cost.megabytes:,.0f}"]
        ratio = "" if row.ratio is None else _figure(row.ratio)
        lines.append("| " + " | ".join([row.job, row.interface, row.size, *figures, row.peer, ratio, row.note]) + " |")
        print(lines[-1], flush=True)
    return "\n".join(lines)


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.2g}" if value < 1 else f"{value:.1f}"
