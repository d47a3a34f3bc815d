"""Serving the workbench on the loopback address, and on no other."""

import mimetypes
import socket
from collections.abc import Callable
from contextlib import closing, suppress

import uvicorn

from whyfore.common.errors import InputError
from whyfore.study.study import Study
from whyfore.web.app import create_app
from whyfore.web.workbench import Workbench

HOST = "127.0.0.1"
USUAL_PORT = 8737


def serve(study: Study, port: int | None = None, full: bool = True, opened: Callable[[str], object] = print) -> None:
    """Serve until interrupted. `opened` is given the address once it takes connections. Port 0 is any free one."""
    mimetypes.add_type("text/javascript", ".js")  # Windows may call it text/plain, and then no module would load
    with _listening(port) as listener, closing(Workbench(study, full)) as workbench:
        config = uvicorn.Config(
            create_app(workbench),
            log_level="warning",
            ws="none",
            lifespan="off",
            proxy_headers=False,
            timeout_graceful_shutdown=1,
        )
        opened(f"http://{HOST}:{listener.getsockname()[1]}/")
        uvicorn.Server(config).run([listener])


def _listening(port: int | None) -> socket.socket:
    if port is None:
        with suppress(InputError):
            return _listening(USUAL_PORT)
    try:
        listener = socket.create_server((HOST, port or 0))
    except OSError as error:
        reason = (error.strerror or str(error)).split(" (")[0].lower()
        raise InputError(f"Port {port} cannot be used ({reason}). Choose another, or leave --port out.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each small answer waits 40 ms
    return listener
