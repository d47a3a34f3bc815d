"""Ctrl-C stops a command within two seconds, even while compiled code keeps Python from noticing it."""

import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

_GRACE_SECONDS = 1.0
_SHOW_CURSOR = "\x1b[?25h"
_stopping = threading.Lock()


@contextmanager
def interruptible() -> Iterator[None]:
    """On Ctrl-C the block gets a second to tidy up, and then the process ends."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    listening, ringing = socket.socketpair()
    ringing.setblocking(False)
    earlier = signal.set_wakeup_fd(ringing.fileno())
    threading.Thread(target=_watch, args=(listening,), daemon=True).start()
    try:
        yield
    except KeyboardInterrupt:
        _stop()
    finally:
        signal.set_wakeup_fd(earlier)
        ringing.close()


def _watch(listening: socket.socket) -> None:
    with listening:
        while signals := listening.recv(64):
            if signal.SIGINT in signals:
                time.sleep(_GRACE_SECONDS)
                _stop()


def _stop() -> NoReturn:
    _stopping.acquire()
    if processes := sys.modules.get("multiprocessing"):
        for child in processes.active_children():
            child.terminate()
    print(_SHOW_CURSOR * sys.stderr.isatty() + "whyfore: stopped.", file=sys.stderr, flush=True)
    os._exit(130)  # a thread inside a compiled kernel cannot be interrupted, and would hold up the exit
