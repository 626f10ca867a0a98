"""Clients wait and repeat when they are told HTTP 429, mostly by a proxy that a test scripts."""

import hashlib
import http.client
import threading
import time
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.health import STATUS
from scrubjay.api.writing import WRITE
from scrubjay.client import connection
from scrubjay.client.sdk import Client
from scrubjay.client.sync.one_way import first_upload
from tests.support.agent import Refused
from tests.support.laptop import team_folder
from tests.support.product import Product
from tests.support.project import write_files
from tests.support.waiting import wait_until
from tests.teams.team import Team


@contextmanager
def limiting(url, retry_after):
    """Yields its URL and the requests. `retry_after(requests)` gives the header, None to pass, or "drop"."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(f"{self.command} {urlsplit(self.path).path}")
            # Like the server, it refuses without reading the body.
            if (wait := retry_after(requests)) is None:
                self.pass_on()
            elif wait != "drop":
                self.reply(429, b'{"error": "RATE_LIMITED", "message": "Slow down."}', wait)

        do_PUT = do_POST = do_GET

        def pass_on(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            if self.headers["transfer-encoding"]:
                del self.headers["transfer-encoding"]
                while chunk := self.rfile.read(int(self.rfile.readline(), 16) + 2)[:-2]:
                    body += chunk
            with closing(http.client.HTTPConnection(urlsplit(url).netloc)) as server:
                server.request(self.command, self.path, body, dict(self.headers))
                answer = server.getresponse()
                self.reply(answer.status, answer.read())

        def reply(self, status, body, wait=None):
            self.send_response(status)
            self.send_header("content-length", str(len(body)))
            if wait is not None:
                self.send_header("retry-after", str(wait))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_port}", requests
        finally:
            proxy.shutdown()


def each_route_once(requests):
    return 0 if requests.count(requests[-1]) == 1 else None


def test_the_sdk_waits_as_long_as_it_is_told(embedded):
    with (
        limiting(embedded.url, lambda requests: 1 if len(requests) == 1 else None) as (url, requests),
        Client(url, embedded.key) as client,
    ):
        started = time.monotonic()
        client.call(STATUS, STATUS.arguments())
        assert (time.monotonic() - started >= 1, len(requests)) == (True, 2)


@pytest.mark.parametrize(
    ("script", "code", "attempts"),
    [
        ([3600], Code.RATE_LIMITED, range(1, 2)),
        ([0] * 99, Code.RATE_LIMITED, range(3, 22)),
        (["drop", 3600], Code.OUTCOME_UNKNOWN, range(2, 3)),
    ],
)
def test_waiting_has_an_end(embedded, monkeypatch, script, code, attempts):
    monkeypatch.setattr(connection, "_RATE_LIMIT_SECONDS", 1)
    with (
        limiting(embedded.url, lambda requests: script[len(requests) - 1]) as (url, requests),
        Client(url, embedded.key) as client,
        pytest.raises(Refusal) as caught,
    ):
        client.call(WRITE, WRITE.arguments(title="Late", content="Never lands."))
    assert (caught.value.code, len(requests) in attempts) == (code, True)


def test_the_bridge_repeats_and_then_tells_the_agent(embedded, bound, tmp_path):
    project, script = bound(), [0, None, 0, 0, None, 3600]
    with (
        limiting(embedded.url, lambda requests: script[len(requests) - 1]) as (url, _),
        Product(
            tmp_path / "home", {"SCRUBJAY_URL": url, "SCRUBJAY_API_KEY": embedded.key}
        ).connect() as agent,
    ):
        assert agent.call("write", project=project.name, title="Once", content="Sown.")["version"] == 1
        with pytest.raises(Refused, match="RATE_LIMITED"):
            agent.call("write", project=project.name, title="Twice", content="Sown.")
    assert project.paths() == ["Once.md"]


def test_a_large_file_is_sent_again_from_its_start(embedded, tmp_path):
    project, data = embedded.new_project(), bytes(range(256)) * 40_000
    (tmp_path / "vault").mkdir()
    (tmp_path / "vault" / "scan.bin").write_bytes(data)
    with limiting(embedded.url, each_route_once) as (url, requests), Client(url, embedded.key) as client:
        assert first_upload(team_folder(client, project.id, tmp_path)) == []
        assert b"".join(client.download(project.id, hashlib.sha256(data).hexdigest())) == data
    assert (requests.count("PUT /api/v1/blobs"), project.paths()) == (2, ["scan.bin"])
    project.remove()


def test_a_stream_that_cannot_start_over_is_refused_and_not_cut_short(embedded):
    with (
        limiting(embedded.url, each_route_once) as (url, requests),
        Client(url, embedded.key) as client,
        pytest.raises(Refusal, match="Slow down"),
    ):
        client.upload("any", iter([b"spent"]))
    assert requests == ["PUT /api/v1/blobs"]


def test_a_folder_upload_outlasts_the_servers_own_limit(embedded, tmp_path):
    write_files(tmp_path / "vault", {"scan.bin": bytes(range(256)) * 40_000, "Note.md": "Sown.\n"})
    with closing(Team(embedded)) as team:
        project, slow = team.project("notes"), team.key(rate_limit=60)

        class Drained(Client):
            def upload(self, project, chunks):
                wait_until(lambda: slow.post("whoami").status_code == 429)
                return super().upload(project, chunks)

        with Drained(team.url, slow.key) as client:
            assert first_upload(team_folder(client, project["id"], tmp_path)) == []
        revisions = team.owner.call("changes", project="notes")["revisions"]
    assert {each["file_path"]: each["size"] for each in revisions} == {"scan.bin": 10_240_000, "Note.md": 6}
