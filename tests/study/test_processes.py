"""Commands in processes of their own: a cluster on loopback, Ctrl-C, and a light start."""

import os
import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest
from distributed import Client, LocalCluster

from tests.study.conftest import series
from whyfore import Study, WhyforeError
from whyfore.study.cluster import cluster

ON_LOOPBACK = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50, "threads_per_worker": 1}
# A command that is deep in compiled code, where Python never looks for signals, with a process of its own.
STUCK = """
import hashlib, multiprocessing, time
from whyfore.cli import application, main

@application().command
def stuck():
    child = multiprocessing.Process(target=time.sleep, args=(600,))
    child.start()
    print(child.pid, flush=True)
    hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1)

main(["stuck"])
"""


class Sabotaged:
    """An executor that kills one of the cluster's workers once it has been handed its third job."""

    def __init__(self, executor, victim):
        self.executor, self.victim, self.jobs = executor, victim, 0

    def submit(self, *job):
        future = self.executor.submit(*job)
        self.jobs += 1
        if self.jobs == 3:
            time.sleep(0.2)
            os.kill(self.victim, signal.SIGKILL)
        return future


def test_a_cluster_that_loses_a_worker_gives_the_local_results(make_folder):
    files = {"data/series.csv": series(["a", "b", "c", "d"])}
    local = Study.open(make_folder(files, "local")).forecast("drought", quick=True).table()
    with LocalCluster(n_workers=2, scheduler_port=0, **ON_LOOPBACK) as dask:
        with Client(dask, set_as_default=False) as client:
            victim = min(client.run(os.getpid).values())
        with cluster(dask.scheduler_address) as executor:
            sabotaged = Sabotaged(executor, victim)
            remote = (
                Study.open(make_folder(files, "remote"), executor=sabotaged).forecast("drought", quick=True).table()
            )
    assert sabotaged.jobs > 3
    assert remote.equals(local)


def test_an_unreachable_or_empty_cluster_gets_a_clear_message():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(WhyforeError, match="No Dask scheduler answers"), cluster(address, patience=0.3):
            pass
    with (
        LocalCluster(n_workers=0, scheduler_port=0, **ON_LOOPBACK) as dask,
        pytest.raises(WhyforeError, match="has no workers"),
        cluster(dask.scheduler_address, patience=2),
    ):
        pass


def test_ctrl_c_stops_compiled_code_and_leaves_no_process():
    command = subprocess.Popen([sys.executable, "-c", STUCK], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    try:
        child = psutil.Process(int(command.stdout.readline()))
        time.sleep(0.2)
        command.send_signal(signal.SIGINT)
        _, error = command.communicate(timeout=30)  # the child holds the pipes open for as long as it lives
    finally:
        command.kill()
    assert (command.returncode, error) == (130, "whyfore: stopped.\n")
    assert not child.is_running() or child.status() == psutil.STATUS_ZOMBIE


def test_help_imports_nothing_heavy():
    script = "import sys; from whyfore.cli import main; main(['--help']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "forecast" in loaded
    assert not {"numpy", "pandas", "pydantic", "numba"}.intersection(loaded)
