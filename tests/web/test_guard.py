import http.client
import os
import re
import signal
import socket
import subprocess
import sys

import httpx
import pytest

from tests.study.conftest import EDGES


def test_other_sites_are_refused(serve):
    client = serve()
    flip = {"edit": "flip_edge", "cause": "rain", "effect": "food prices"}

    for headers in (
        {"host": "elsewhere.example"},
        {"host": "localhost.elsewhere.example"},
        {"origin": "http://elsewhere.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ):
        assert client.get("/api/study", headers=headers).status_code == 403
        assert client.post("/api/edits", json=flip, headers=headers).status_code == 403

    assert (client.folder / "edges.csv").read_text() == EDGES
    own = client.get("/", headers={"host": "localhost:9000", "origin": "http://localhost:9000"})
    assert own.status_code == 200 and "default-src 'self'" in own.headers["content-security-policy"]
    assert client.get("/docs").status_code == 404
    assert client.post("/api/edits", content=b" " * (2 * 2**20 + 1)).status_code == 413


def test_no_request_reaches_a_file_outside_the_study(serve, tmp_path):
    client = serve()

    for name in ("../outside.txt", "..\\outside.txt", str(tmp_path / "outside.txt"), "tool.py", "notes.json"):
        assert client.post("/api/files", params={"name": name}, content=b"Rain lowers prices.").status_code == 400
    for path in ("/static/../app.py", "/static/%2e%2e/app.py"):  # sent as typed, which httpx would not do
        connection = http.client.HTTPConnection("127.0.0.1", client.base_url.port)
        connection.request("GET", path)
        assert connection.getresponse().status == 404
        connection.close()

    assert not list(tmp_path.rglob("*outside*"))


def test_a_taken_port_is_a_sentence(make_folder, whyfore_command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, _, error = whyfore_command("serve", make_folder(), "--port", taken.getsockname()[1])

    assert code == 2 and "already in use" in error


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_the_command_serves_until_ctrl_c(make_folder):
    command = [sys.executable, "-m", "whyfore", "serve", make_folder(), "--port", "0", "--quick"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            assert "Whyfore" in httpx.get(address, timeout=60, trust_env=False).text
            server.send_signal(signal.SIGINT)
            assert server.wait(60) == 130 and "Traceback" not in server.stderr.read()
        finally:
            server.kill()
