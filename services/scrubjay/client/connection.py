"""HTTP to a server, for the SDK and the stdio bridge. It imports little, so that both start quickly."""

from __future__ import annotations

import http.client
import os
import random
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from queue import Empty, SimpleQueue
from urllib.parse import quote, urlsplit

from scrubjay.api import headers as header_names
from scrubjay.api.errors import Code, Refusal
from scrubjay.client.answer import Answer
from scrubjay.client.home import Home
from scrubjay.client.launcher import ensure_server
from scrubjay.client.login import LOG_IN, Login, save_workspace, saved_login, server_of
from scrubjay.client.sockets import Server, hung_up, server_address, socket_to
from scrubjay.client.tokens import seconds

_RETRY_SECONDS = 5
_RATE_LIMIT_SECONDS = 60
_ANSWER_SECONDS = 900
_BROKEN = (OSError, http.client.HTTPException)

Body = bytes | Iterable[bytes] | None


class Unreachable(Refusal):
    """No answer came. `sent` says whether the server may have got the request all the same."""

    def __init__(self, cause: str, sent: bool) -> None:
        advice = "Check SCRUBJAY_URL, and that it is running" if team_server() else "Check that it is running"
        super().__init__(Code.UNAVAILABLE, f"The server cannot be reached ({cause}). {advice}.")
        self.cause, self.sent = cause, sent


def team_server() -> Server | None:
    """As the environment has it, whatever login is saved."""
    url = server_address(os.environ.get("SCRUBJAY_URL", ""))
    return Server(url, key_variable()) if url else None


def key_variable() -> str:
    """A host that lacks the variable may pass its entry's `${SCRUBJAY_API_KEY}` as it stands."""
    key = os.environ.get("SCRUBJAY_API_KEY", "").strip()
    return "" if "SCRUBJAY_API_KEY" in key else key


def default_server() -> Server:
    """The one that SCRUBJAY_URL names, or else this home's, started if need be."""
    if server := team_server():
        login = _login_in_use()
        return server_of(Home.from_environment(), login) if login else server
    return embedded_server()


def embedded_server() -> Server:
    home = Home.from_environment()
    return Server(ensure_server(home).url, home.local_key())


def cloud_server() -> Server:
    """The one that SCRUBJAY_URL names, or else the saved login's. Never the embedded one."""
    if login := _login_in_use():
        return server_of(Home.from_environment(), login)
    if (server := team_server()) and server.key:
        return server
    raise Refusal(Code.FORBIDDEN, f"You are not logged in{f' to {server.url}' if server else ''}. {LOG_IN}")


def choose_workspace(name: str) -> None:
    """For every later use of the saved login. An empty name leaves the choice to the server."""
    if not cloud_server().renew:
        raise Refusal(
            Code.INVALID_ARGUMENT,
            f"The workspace is kept with a saved login, and SCRUBJAY_API_KEY is in use. Unset it. {LOG_IN}",
        )
    save_workspace(Home.from_environment(), name)


def _login_in_use() -> Login | None:
    named = team_server()
    login = None if named and named.key else saved_login(Home.from_environment())
    return login if login and (named is None or named.url == login.url) else None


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
        self._process = os.getpid()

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
        self, method: str, path: str, body: Body, headers: Mapping[str, str]
    ) -> Iterator[http.client.HTTPResponse]:
        """After a 429 or 401 nothing was done, so the request is repeated: later, or with a new token."""
        deadline, may_renew = None, True
        while True:
            with self._attempt(method, path, body, headers) as (server, response):
                pause = None
                if response.status == 429:
                    deadline = deadline or time.monotonic() + _RATE_LIMIT_SECONDS
                    pause = _pause(response.getheader("retry-after", ""), deadline)
                elif response.status == 401 and may_renew and server.renew and server.renew():
                    pause, may_renew = 0, False
                if pause is None or isinstance(body, Iterator):
                    yield response
                    return
            time.sleep(pause)

    def close(self) -> None:
        with suppress(Empty):
            while True:
                self._idle.get_nowait()[1].close()

    @contextmanager
    def _attempt(
        self, method: str, path: str, body: Body, headers: Mapping[str, str]
    ) -> Iterator[tuple[Server, http.client.HTTPResponse]]:
        server, socket = self._open()
        reusable = False
        try:
            signed = {**self._headers, **headers, **_credentials(server)}
            # A server that refuses a large body answers and hangs up while it is still being sent.
            with suppress(BrokenPipeError, ConnectionResetError):
                socket.request(method, urlsplit(server.url).path.rstrip("/") + path, body, signed)
            response = socket.getresponse()
            yield server, response
            reusable = response.isclosed() and response.status < 400 and socket.sock is not None
        except _BROKEN as error:
            raise Unreachable(f"{server.url}: {error}", sent=True) from error
        finally:
            self._idle.put((server, socket)) if reusable else socket.close()

    def _open(self) -> tuple[Server, http.client.HTTPConnection]:
        if self._process != os.getpid():
            # After a fork, two processes on one socket would read each other's replies.
            self.close()
            self._process = os.getpid()
        with suppress(Empty):
            while True:
                server, socket = self._idle.get_nowait()
                with ExitStack() as unless_used:
                    unless_used.callback(socket.close)
                    # A saved login changes while its sockets stay open.
                    current = self._find_server() if server.renew else server
                    if current.url == server.url and not hung_up(socket):
                        unless_used.pop_all()
                        return current, socket
        server = self._find_server()
        if not (server.key.isascii() and server.key.isprintable()):
            raise Refusal(
                Code.INVALID_ARGUMENT, "SCRUBJAY_API_KEY holds characters that no key has. Copy it again."
            )
        socket = socket_to(server.url)
        try:
            socket.connect()
        except (OSError, UnicodeError) as error:
            socket.close()
            raise Unreachable(f"{server.url}: {error}", sent=False) from error
        socket.sock.settimeout(_ANSWER_SECONDS)
        return server, socket


def _credentials(server: Server) -> dict[str, str]:
    chosen = {header_names.WORKSPACE: quote(server.workspace, errors="replace")} if server.workspace else {}
    return chosen | {"authorization": f"Bearer {server.key}"}


def _pause(retry_after: str, deadline: float) -> float | None:
    """None if the wait would outlast the deadline. The jitter keeps threads from returning together."""
    pause = seconds(retry_after, 1) + random.uniform(0.05, 0.25)
    return pause if time.monotonic() + pause < deadline else None
