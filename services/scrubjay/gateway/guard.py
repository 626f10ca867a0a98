"""Checks the Host, Origin and key of every HTTP request, before any route sees it."""

from __future__ import annotations

from collections.abc import Iterable

from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from scrubjay.api.errors import Code, Refusal
from scrubjay.gateway.access import Gate

_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
_OPEN = ("/healthz", "/readyz")


class Guard:
    def __init__(self, app: ASGIApp, gate: Gate, allowed_hosts: Iterable[str]) -> None:
        self._app = app
        self._gate = gate
        self._hosts = {host.strip().lower() for host in (*_LOOPBACK, *allowed_hosts)} - {""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._check(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    def _check(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        name = host if host.endswith("]") else host.rsplit(":", 1)[0]
        # A probe addresses a replica by whichever address it has, which no page can rebind.
        probed = scope["path"] in _OPEN and name.strip("[]") == (scope.get("server") or [None])[0]
        if name not in self._hosts and not probed:
            return _refuse(
                403, "This server does not answer to that host name. Add it to SCRUBJAY_ALLOWED_HOSTS."
            )
        if headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}"):
            return _refuse(403, "Pages from other sites may not call this server.")
        if scope["path"] in _OPEN:
            return None
        if caller := self._gate.admit(headers):
            scope["state"] = {**scope.get("state", {}), "caller": caller}
            return None
        return _refuse(401, "Send a valid key, as `Authorization: Bearer <key>` or in SCRUBJAY_API_KEY.")


def _refuse(status: int, message: str) -> Response:
    challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return JSONResponse(Refusal(Code.FORBIDDEN, message).as_dict(), status, challenge)
