"""The routes. docs/workbench.md describes each."""

from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, FastAPI, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, HTMLResponse, Response
from fastapi.staticfiles import StaticFiles
from pydantic_core import to_json
from starlette.exceptions import HTTPException

from whyfore.common.errors import WhyforeError
from whyfore.study.edits import ChangedByHandError
from whyfore.web.changes import Change
from whyfore.web.guard import Guard
from whyfore.web.moment import Moment, NotReadyError
from whyfore.web.views import answers, downloads, edge, forecast, graph, overview
from whyfore.web.workbench import Workbench

_STATIC = Path(__file__).with_name("static")
_BRIEFING_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data: 'self'; frame-ancestors 'none'"

routes = APIRouter()


def create_app(workbench: Workbench) -> FastAPI:
    """The ASGI application. FastAPI's documentation pages and telemetry are off, since both reach other machines."""
    app = FastAPI(
        title="Whyfore",
        docs_url=None,
        redoc_url=None,
        openapi_url="/api/openapi.json",
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    app.state.workbench = workbench
    app.include_router(routes)
    app.mount("/static", StaticFiles(directory=_STATIC))
    app.add_middleware(Guard)
    for kind in (WhyforeError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refused)
    return app


async def _workbench(request: Request) -> Workbench:
    workbench: Workbench = request.app.state.workbench
    return workbench


Bench = Annotated[Workbench, Depends(_workbench)]


async def _moment(workbench: Bench) -> Moment:
    return workbench.now()


Now = Annotated[Moment, Depends(_moment)]


@routes.get("/", include_in_schema=False)
async def page() -> Response:
    return FileResponse(_STATIC / "index.html")


@routes.get("/api/status")
async def status(workbench: Bench) -> Response:  # on the event loop, so that it answers while every thread is busy
    return _json(workbench.status())


@routes.get("/api/study")
def study(now: Now) -> Response:
    return _answer(now, overview.overview(now))


@routes.get("/api/graph")
def drawn_graph(now: Now, part: Annotated[graph.Part, Query()]) -> Response:
    return _answer(now, graph.drawn(now, part))


@routes.get("/api/edge")
def one_edge(now: Now, cause: str, effect: str, region: str | None = None) -> Response:
    return _answer(now, edge.account(now, cause, effect, region))


@routes.post("/api/forecast")
def fans(now: Now, asked: forecast.Comparison) -> Response:
    return _answer(now, forecast.compared(now, asked))


@routes.post("/api/why")
def why(now: Now, asked: answers.Question) -> Response:
    return _answer(now, answers.why(now, asked))


@routes.post("/api/risk")
def risk(now: Now, asked: answers.Threshold) -> Response:
    return _answer(now, answers.risk(now, asked))


@routes.post("/api/goal")
def goal(now: Now, asked: answers.Goal) -> Response:
    return _answer(now, answers.goal(now, asked))


@routes.post("/api/edits")
def edit(workbench: Bench, change: Annotated[Change, Body()]) -> Response:
    return _json({"done": workbench.edit(change.apply), "status": workbench.status()})


@routes.post("/api/files")
async def add_file(workbench: Bench, name: str, request: Request) -> Response:
    content = await request.body()
    done = await run_in_threadpool(workbench.edit, lambda editor: editor.add_file(name, content))
    return _json({"done": done, "status": workbench.status()})


@routes.get("/api/export")
def export(now: Now, format: downloads.Format, region: str | None = None) -> Response:
    headers = {"content-disposition": f'attachment; filename="graph.{format}"'}
    return Response(downloads.exported(now, format, region), headers=headers, media_type="application/octet-stream")


@routes.get("/briefing")
def briefing(workbench: Bench, now: Now) -> Response:
    return HTMLResponse(downloads.briefing(workbench.study, now), headers={"content-security-policy": _BRIEFING_POLICY})


def _answer(now: Moment, content: dict[str, Any]) -> Response:
    return _json({"fit": now.about_fit(), **content})


def _json(content: object, status: int = 200) -> Response:
    def plain(value: Any) -> object:
        return value.tolist() if hasattr(value, "tolist") else str(value)

    return Response(to_json(content, inf_nan_mode="null", fallback=plain), status, media_type="application/json")


def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return _json({"error": f"{error.detail}."}, error.status_code)
    if isinstance(error, RequestValidationError):
        faults = (f"{'.'.join(map(str, one['loc'][1:] or one['loc']))}: {one['msg']}." for one in error.errors()[:3])
        return _json({"error": " ".join(faults)}, 400)
    status = 409 if isinstance(error, ChangedByHandError) else 503 if isinstance(error, NotReadyError) else 400
    return _json({"error": request.app.state.workbench.without_folder(str(error))}, status)
