import shutil
import socket
import threading
import time
from contextlib import ExitStack, closing, contextmanager

import httpx
import pytest
import uvicorn

from tests.study.conftest import make_folder  # noqa: F401
from whyfore import Study
from whyfore.web.app import create_app
from whyfore.web.workbench import Workbench

PATIENCE = 240  # seconds; the first fit may have to compile


class Client(httpx.Client):
    def answer(self, path, body=None, **query):
        response = self.get(f"/api/{path}", params=query) if body is None else self.post(f"/api/{path}", json=body)
        assert response.status_code == 200, response.text
        return response.json()

    def edit(self, kind, **fields):
        return self.post("/api/edits", json={"edit": kind, **fields})

    def until(self, holds):
        deadline = time.monotonic() + PATIENCE
        while not holds(status := self.answer("status")):
            assert time.monotonic() < deadline, status
            time.sleep(0.02)
        return status

    def settled(self):
        return self.until(lambda status: not status["work"])


@contextmanager
def serving(folder, port=0, full=False):
    """A real server on a free loopback port, and a client for it."""
    with socket.create_server(("127.0.0.1", port)) as listener, closing(Workbench(Study.open(folder), full)) as bench:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        server = uvicorn.Server(uvicorn.Config(create_app(bench), log_level="warning", lifespan="off", ws="none"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with Client(base_url=address, timeout=PATIENCE, trust_env=False) as client:
                client.folder, client.workbench = folder, bench
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def serve(make_folder):  # noqa: F811
    """Serve the small study, with some files replaced, once it is fitted."""
    with ExitStack() as stack:

        def start(changes=None, **options):
            client = stack.enter_context(serving(make_folder(changes), **options))
            client.settled()
            return client

        yield start


@pytest.fixture(scope="session")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on PATH")
    playwright = pytest.importorskip("playwright.sync_api")
    playwright.expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver, closing(driver.chromium.launch(executable_path=path)) as chromium:
        yield chromium


@pytest.fixture
def page(browser):
    """A page that must log no error, and ask nothing of another machine."""
    with closing(browser.new_page(viewport={"width": 1400, "height": 900})) as page:
        page.faults = faults = []
        page.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda asked: "http://127.0.0.1:" in asked.url or faults.append(asked.url))
        yield page
        assert faults == []
