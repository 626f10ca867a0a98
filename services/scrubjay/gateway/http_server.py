"""Serves the application on a socket."""

from __future__ import annotations

import socket
from types import FrameType

import uvicorn
from starlette.types import ASGIApp

from scrubjay.api.errors import Code, Refusal
from scrubjay.runtime.vitals import Vitals

# Nothing blocks on the event loop, which ticks ten times a second.
_STALL_SECONDS = 60


def listen(host: str, port: int | None, preferred: int) -> socket.socket:
    """On `port` if one is set. Otherwise on `preferred` while it is free, so saved URLs keep working."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in [preferred, 0] if port is None else [port]:
        try:
            listener = socket.create_server((host, candidate), family=family, backlog=2048)
        except OSError as error:
            cause = str(error.strerror).partition(" (while")[0]
        else:
            # Accepted sockets inherit this. Without it, a reply's body waits 40 ms behind its headers.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise Refusal(
        Code.UNAVAILABLE, f"Cannot listen on {host}:{candidate}: {cause}. Choose another --host or --port."
    )


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve_http(listener: socket.socket, app: ASGIApp, vitals: Vitals) -> None:
    """Returns once `vitals.stopping` is set and the calls in progress have finished."""

    class Server(uvicorn.Server):
        async def on_tick(self, counter: int) -> bool:
            vitals.started.set()
            vitals.beat(_STALL_SECONDS)
            return await super().on_tick(counter) or vitals.stopping.is_set()

        def handle_exit(self, sig: int, frame: FrameType | None) -> None:
            # uvicorn holds the signal back from our own handler until it has drained.
            vitals.stopping.set()
            super().handle_exit(sig, frame)

    config = uvicorn.Config(
        app,
        interface="asgi3",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_keep_alive=120,
        timeout_graceful_shutdown=10,
    )
    Server(config).run([listener])
