"""Serves the application on a socket."""

from __future__ import annotations

import socket
from collections.abc import Callable

import uvicorn
from starlette.types import ASGIApp

from scrubjay.api.errors import Code, Refusal


def listen(host: str, port: int | None, preferred: int) -> socket.socket:
    """On `port` if one is set. Otherwise on `preferred` while it is free, so saved URLs keep working."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in [preferred, 0] if port is None else [port]:
        try:
            listener = socket.create_server((host, candidate), family=family, backlog=2048)
        except OSError as error:
            cause = error.strerror
        else:
            # Accepted sockets inherit this. Without it, a reply's body waits 40 ms behind its headers.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise Refusal(Code.UNAVAILABLE, f"Cannot listen on {host}: {cause}. Choose another --host or --port.")


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve_http(listener: socket.socket, build: Callable[[Callable[[], None]], ASGIApp]) -> None:
    """Returns after a signal, or after the application calls the `stop` that `build` is given."""

    def stop() -> None:
        server.should_exit = True

    config = uvicorn.Config(
        build(stop),
        interface="asgi3",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_keep_alive=120,
        timeout_graceful_shutdown=10,
    )
    server = uvicorn.Server(config)
    server.run([listener])
