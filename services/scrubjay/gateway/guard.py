"""Checks the Host, Origin, key and rate of every HTTP request, before any route sees it."""

from __future__ import annotations

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.headers import WORKSPACE
from scrubjay.gateway.access import Caller
from scrubjay.gateway.credentials import Unknown
from scrubjay.gateway.gate import Gate
from scrubjay.gateway.rate_limit import RateLimits
from scrubjay.gateway.refusals import as_response, refusing_outages
from scrubjay.gateway.threads import in_thread
from scrubjay.runtime.settings import Settings

_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
_PROBES = ("/healthz", "/readyz")
_PUBLIC = ("/s/", "/.well-known/")


class Guard:
    def __init__(self, app: ASGIApp, gate: Gate, settings: Settings) -> None:
        self._app, self._gate, self._settings = app, gate, settings
        self._limits = RateLimits()
        hosts = (*_LOOPBACK, settings.host, *settings.allowed_hosts.split(","))
        self._hosts = {host.strip().lower() for host in hosts} - {""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            headers = Headers(scope=scope)
            try:
                self._check_address(scope, headers)
                if scope["path"] not in _PROBES and not scope["path"].startswith(_PUBLIC):
                    scope["state"] = {**scope.get("state", {}), "caller": await self._admit(scope, headers)}
            except Unknown as refusal:
                return await as_response(refusal, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)
            except Refusal as refusal:
                return await as_response(refusal)(scope, receive, send)
        return await self._app(scope, receive, send)

    def _check_address(self, scope: Scope, headers: Headers) -> None:
        host = headers.get("host", "").lower()
        name = host if host.endswith("]") else host.rsplit(":", 1)[0]
        # A probe addresses a replica by whichever address it has, which no page can rebind.
        probed = scope["path"] in _PROBES and name.strip("[]") == (scope.get("server") or [None])[0]
        if name not in self._hosts and not probed:
            message = "This server does not answer to that host name. Add it to SCRUBJAY_ALLOWED_HOSTS."
            raise Refusal(Code.FORBIDDEN, message)
        if headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}"):
            raise Refusal(Code.FORBIDDEN, "Pages from other sites may not call this server.")

    async def _admit(self, scope: Scope, headers: Headers) -> Caller:
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            raise Unknown
        gate, secret, base_url = self._gate, secret.strip(), f"{scope['scheme']}://{headers['host']}"
        with refusing_outages():
            credential = gate.remembered(secret) or await in_thread(gate.look_up, secret)
            if credential.rate_limit:
                self._limits.spend(credential.id, credential.rate_limit)
            if WORKSPACE in headers:
                return await in_thread(gate.admit, credential, headers, base_url)
            return gate.admit(credential, headers, base_url)
