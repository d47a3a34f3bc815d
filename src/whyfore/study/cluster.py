"""An existing Dask cluster, as an executor."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

from whyfore.common.errors import InputError, WhyforeError

_PATIENCE_SECONDS = 8


@contextmanager
def cluster(address: str | None, patience: float = _PATIENCE_SECONDS) -> Iterator[Executor | None]:
    """An executor on the Dask scheduler at `address`; without an address None, which means the local cores.

    The scheduler gives a lost worker's jobs to another, and every job carries its seed, so no result changes.
    """
    if address is None:
        yield None
        return
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise InputError("--cluster needs Dask. In Whyfore's clone, run: pip install '.[cluster]'") from error
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # its tracebacks say what the errors below do
    try:
        client = Client(address, timeout=patience, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address!r}. Give the address that `dask scheduler` printed, such as "
            "tcp://HOST:8786, or leave out --cluster to use this machine."
        ) from error
    try:
        _check_workers(client, address, patience)
        yield client.get_executor(pure=False)
    except KilledWorker as error:
        raise WhyforeError(
            f"One job ended several workers of the cluster at {address} in a row. Give them more memory."
        ) from error
    except (CancelledError, ConnectionError) as error:
        raise WhyforeError(f"The cluster at {address} went away. Earlier results are whole; run again.") from error
    finally:
        client.close()


def _check_workers(client: Any, address: str, patience: float) -> None:
    try:
        client.wait_for_workers(1, timeout=patience)
    except TimeoutError as error:
        raise InputError(f"The cluster at {address} has no workers. Start some with: dask worker {address}") from error
    for worker, found in client.run(version, "whyfore", on_error="return").items():
        if found != version("whyfore") and not isinstance(found, OSError):
            has = "no Whyfore" if isinstance(found, Exception) else f"Whyfore {found}"
            raise InputError(f"The worker at {worker} has {has}. Install Whyfore {version('whyfore')} on every worker.")
