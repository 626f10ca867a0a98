"""A server's address and key, and a socket to it."""

from __future__ import annotations

import http.client
import selectors
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from scrubjay.api.errors import Code, Refusal

_CONNECT_SECONDS = 5


@dataclass(frozen=True)
class Server:
    url: str
    key: str = field(repr=False)
    workspace: str = ""
    # Only a saved login has this. It replaces a key that the server refused, and says whether it could.
    renew: Callable[[], bool] | None = field(default=None, repr=False, compare=False)


def server_address(typed: str) -> str:
    # People paste the address that they gave their agent.
    return typed.strip().rstrip("/").removesuffix("/mcp")


def socket_to(url: str) -> http.client.HTTPConnection:
    """Not connected yet."""
    with suppress(ValueError, http.client.InvalidURL):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and parts.path.isascii():
            kind = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
            return kind(parts.netloc, timeout=_CONNECT_SECONDS)
    raise Refusal(Code.INVALID_ARGUMENT, f"{url!r} is no server address. Write it as https://host:port.")


def hung_up(socket: http.client.HTTPConnection) -> bool:
    with selectors.DefaultSelector() as selector:
        selector.register(socket.sock, selectors.EVENT_READ)
        return bool(selector.select(0))
