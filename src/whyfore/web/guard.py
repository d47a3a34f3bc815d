"""What keeps other sites out: a page elsewhere can neither read the study, nor edit it, nor frame the workbench."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from whyfore.reading.formats.extract import MOST_MEGABYTES as MOST_FILE_MEGABYTES

MOST_JSON_MEGABYTES = 2

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)  # any port, for the sake of tunnels
_HEADERS = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}


class Guard:
    """ASGI middleware."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = _refusal(scope) if scope["type"] == "http" else None
        app = JSONResponse({"error": refusal[1]}, refusal[0]) if refusal else self._app
        await app(scope, receive, with_headers)


def _refusal(scope: Scope) -> tuple[int, str] | None:
    headers, path = Headers(scope=scope), scope["path"]
    host = headers.get("host", "")
    if not _LOOPBACK.fullmatch(host):
        return 403, "The workbench answers only at 127.0.0.1 or localhost."
    # A link from another site may open the page, and nothing more.
    elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site") and path != "/"
    if elsewhere or headers.get("origin", f"http://{host}").lower() != f"http://{host}".lower():
        return 403, "The workbench takes no request from another site."
    if "transfer-encoding" in headers:
        return 411, "Send the request with a Content-Length."
    most = MOST_FILE_MEGABYTES if path == "/api/files" else MOST_JSON_MEGABYTES
    if int(headers.get("content-length", 0)) > most * 2**20:
        return 413, f"The request is larger than the limit of {most} MB."
    return None
