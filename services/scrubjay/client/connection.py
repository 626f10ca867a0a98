"""HTTP to a server, for the SDK and the stdio bridge. It imports little, so that both start quickly."""

from __future__ import annotations

import http.client
import json
import os
import selectors
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from urllib.parse import quote, urlsplit

from scrubjay.api import headers as header_names
from scrubjay.api.errors import Code, Refusal
from scrubjay.client.home import Home
from scrubjay.client.launcher import ensure_server

_RETRY_SECONDS = 5
_CONNECT_SECONDS = 5
_ANSWER_SECONDS = 900
_BROKEN = (OSError, http.client.HTTPException)


@dataclass(frozen=True)
class Server:
    url: str
    key: str = field(repr=False)


class Unreachable(Refusal):
    """No answer came. `sent` says whether the server may have got the request all the same."""

    def __init__(self, cause: str, sent: bool) -> None:
        advice = "Check SCRUBJAY_URL, and that it is running" if team_server() else "Check that it is running"
        super().__init__(Code.UNAVAILABLE, f"The server cannot be reached ({cause}). {advice}.")
        self.cause, self.sent = cause, sent


@dataclass(frozen=True)
class Answer:
    status: int
    body: bytes
    # An earlier attempt may have reached the server too.
    resent: bool = False

    def in_doubt(self, refusal: Refusal) -> bool:
        """Whether a change may have landed in spite of this refusal: earlier, or behind a proxy."""
        return refusal.code == Code.UNAVAILABLE and (self.resent or self.status in (500, 502, 504))

    def refusal(self) -> Refusal:
        with suppress(ValueError, LookupError, TypeError):
            return Refusal.from_dict(json.loads(self.body))
        if self.status == 413:
            return Refusal(
                Code.TOO_LARGE, "The request is larger than the server takes. Send less at a time."
            )
        return Refusal(
            Code.UNAVAILABLE,
            f"The answer (HTTP {self.status}) is not Scrubjay's. Check SCRUBJAY_URL and the server's log.",
        )


def team_server() -> Server | None:
    # People paste the address that they gave their agent.
    url = os.environ.get("SCRUBJAY_URL", "").strip().rstrip("/").removesuffix("/mcp")
    return Server(url, os.environ.get("SCRUBJAY_API_KEY", "").strip()) if url else None


def default_server() -> Server:
    """The one that SCRUBJAY_URL names, or else this home's, started if need be."""
    if server := team_server():
        return server
    home = Home.from_environment()
    return Server(ensure_server(home).url, home.local_key())


def narrowing_headers(project: str | None, read_only: bool) -> dict[str, str]:
    locked = {header_names.PROJECT: quote(project, errors="replace")} if project else {}
    return locked | ({header_names.READ_ONLY: "1"} if read_only else {})


class Connection:
    """Thread-safe. Sockets are kept for reuse, and the server is looked up afresh for each new one."""

    def __init__(
        self, find_server: Callable[[], Server], project: str | None = None, read_only: bool = False
    ) -> None:
        self._find_server = find_server
        self._idle: SimpleQueue[tuple[Server, http.client.HTTPConnection]] = SimpleQueue()
        self._headers = narrowing_headers(project, read_only)

    def post(self, path: str, body: bytes, headers: Mapping[str, str]) -> Answer:
        """Repeats the request while the server is away, so a change must carry a request id."""
        deadline, sent = None, False
        while True:
            try:
                with self.exchange(
                    "POST", path, body, {"content-type": "application/json", **headers}
                ) as response:
                    return Answer(response.status, response.read(), sent)
            except Refusal as refusal:
                sent |= isinstance(refusal, Unreachable) and refusal.sent
                deadline = deadline or time.monotonic() + (_RETRY_SECONDS if sent else 1)
                if not isinstance(refusal, Unreachable) and not sent:
                    raise
                if time.monotonic() > deadline:
                    cause = refusal.cause if isinstance(refusal, Unreachable) else refusal.message
                    raise Unreachable(cause, sent) from None
                time.sleep(0.1)

    @contextmanager
    def exchange(
        self, method: str, path: str, body: bytes | Iterable[bytes] | None, headers: Mapping[str, str]
    ) -> Iterator[http.client.HTTPResponse]:
        server, socket = self._open()
        reusable = False
        try:
            signed = {**self._headers, **headers, "authorization": f"Bearer {server.key}"}
            # A server that refuses a large body answers and hangs up while it is still being sent.
            with suppress(BrokenPipeError, ConnectionResetError):
                socket.request(method, urlsplit(server.url).path.rstrip("/") + path, body, signed)
            response = socket.getresponse()
            yield response
            reusable = response.isclosed() and response.status < 400 and socket.sock is not None
        except _BROKEN as error:
            raise Unreachable(f"{server.url}: {error}", sent=True) from error
        finally:
            self._idle.put((server, socket)) if reusable else socket.close()

    def close(self) -> None:
        with suppress(Empty):
            while True:
                self._idle.get_nowait()[1].close()

    def _open(self) -> tuple[Server, http.client.HTTPConnection]:
        with suppress(Empty):
            while True:
                server, socket = self._idle.get_nowait()
                if not _hung_up(socket):
                    return server, socket
                socket.close()
        server = self._find_server()
        socket = _socket_to(server)
        try:
            socket.connect()
        except (OSError, UnicodeError) as error:
            socket.close()
            raise Unreachable(f"{server.url}: {error}", sent=False) from error
        socket.sock.settimeout(_ANSWER_SECONDS)
        return server, socket


def _socket_to(server: Server) -> http.client.HTTPConnection:
    if not (server.key.isascii() and server.key.isprintable()):
        raise Refusal(
            Code.INVALID_ARGUMENT, "SCRUBJAY_API_KEY holds characters that no key has. Copy it again."
        )
    with suppress(ValueError, http.client.InvalidURL):
        url = urlsplit(server.url)
        if url.scheme in ("http", "https") and url.hostname and url.port != 0 and url.path.isascii():
            kind = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
            return kind(url.netloc, timeout=_CONNECT_SECONDS)
    raise Refusal(
        Code.INVALID_ARGUMENT, f"{server.url!r} is no server address. Write it as https://host:port."
    )


def _hung_up(socket: http.client.HTTPConnection) -> bool:
    with selectors.DefaultSelector() as selector:
        selector.register(socket.sock, selectors.EVENT_READ)
        return bool(selector.select(0))
