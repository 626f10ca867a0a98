"""Checks the Host, Origin, key or cookie, and rate of every HTTP request, before any route sees it."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.headers import WORKSPACE
from scrubjay.gateway.access import Caller
from scrubjay.gateway.credentials import SignedOut, Unknown
from scrubjay.gateway.gate import Gate
from scrubjay.gateway.meter import count_turned_away, face_of
from scrubjay.gateway.rate_limit import RateLimits
from scrubjay.gateway.refusals import as_response, refusing_outages
from scrubjay.gateway.sign_in.oauth import challenge
from scrubjay.gateway.threads import in_thread
from scrubjay.gateway.web.addresses import ASSETS, SIGN_IN, SIGN_IN_CALLBACK, SIGN_IN_START, SIGN_OUT
from scrubjay.gateway.web.errors import refusal_page, wants_page
from scrubjay.gateway.web.rendering import HEADERS
from scrubjay.gateway.web.signing_in.cookies import Cookies
from scrubjay.runtime.settings import Settings

_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
PROBES = ("/healthz", "/readyz")
_PUBLIC = ("/s/", "/.well-known/", ASSETS)
_OPEN = (*PROBES, SIGN_IN, SIGN_IN_START, SIGN_IN_CALLBACK, SIGN_OUT)
# A browser sends one of these at least, even after its cookie is gone.
_OF_A_BROWSER = ("cookie", "origin", "referer", "sec-fetch-site")


class Guard:
    def __init__(self, app: ASGIApp, gate: Gate, settings: Settings) -> None:
        self._app, self._gate, self._settings = app, gate, settings
        self._limits = RateLimits()
        public = _without_port(urlsplit(settings.public_url).netloc)
        hosts = (*_LOOPBACK, settings.host, public, *settings.allowed_hosts.split(","))
        self._hosts = {host.strip().lower() for host in hosts} - {""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            headers = Headers(scope=scope)
            try:
                self._check_address(scope, headers)
                if scope["path"] not in _OPEN and not scope["path"].startswith(_PUBLIC):
                    caller = await self._admit(scope, headers, is_new=True)
                    again = partial(self._admit, scope, headers, is_new=False)
                    scope["state"] = {**scope.get("state", {}), "caller": caller, "admit_again": again}
                    if scope["method"] != "GET":
                        receive = self._admitting_again(receive, scope, headers)
                    if caller.credential.is_token:
                        send = self._challenging(send, scope["path"], scope["state"])
                    if caller.credential.is_session:
                        send = _as_to_a_browser(send)
            except Refusal as refusal:
                count_turned_away(scope["path"], refusal)
                return await self._turn_away(refusal, scope, headers)(scope, receive, send)
        return await self._app(scope, receive, send)

    def _turn_away(self, refusal: Refusal, scope: Scope, headers: Headers) -> Response:
        path = scope["path"]
        if wants_page(headers) and (face_of(path) == "web" or _takes_cookie(scope, headers)):
            return refusal_page(Request(scope), refusal)
        if isinstance(refusal, Unknown):
            error = "invalid_token" if _bearer(headers) else ""
            return as_response(refusal, headers={"WWW-Authenticate": challenge(self._settings, path, error)})
        if right := refusal.details.get("needs"):
            return as_response(refusal, 403, {"WWW-Authenticate": self._more_scope(path, right)})
        return as_response(refusal)

    def _admitting_again(self, receive: Receive, scope: Scope, headers: Headers) -> Receive:
        """A sender can hold its body back for as long as it likes, and must not keep its rights by that."""

        async def receiving() -> Message:
            message, state = await receive(), scope["state"]
            has_ended = message["type"] == "http.request" and not message.get("more_body")
            if (
                has_ended
                and self._gate.remembered(*self._proof(scope, headers)) is not state["caller"].credential
            ):
                state["caller"] = await state["admit_again"]()
            return message

        return receiving

    def _challenging(self, send: Send, path: str, state: Mapping[str, Any]) -> Send:
        """MCP refuses a call inside a 200, but only a 403 makes a client ask for more scope."""

        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start" and (right := state.get("needs")):
                message["status"] = 403
                MutableHeaders(scope=message)["WWW-Authenticate"] = self._more_scope(path, right)
            await send(message)

        return sending

    def _more_scope(self, path: str, right: str) -> str:
        return challenge(self._settings, path, "insufficient_scope", right)

    def _check_address(self, scope: Scope, headers: Headers) -> None:
        host = headers.get("host", "").lower()
        name = _without_port(host)
        # A probe addresses a replica by whichever address it has, which no page can rebind.
        probed = scope["path"] in PROBES and name.strip("[]") == (scope.get("server") or [None])[0]
        if name not in self._hosts and not probed:
            message = "This server does not answer to that host name. Add it to SCRUBJAY_ALLOWED_HOSTS."
            raise Refusal(Code.FORBIDDEN, message)
        if headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}"):
            raise Refusal(Code.FORBIDDEN, "Pages from other sites may not call this server.")

    def _proof(self, scope: Scope, headers: Headers) -> tuple[str, bool]:
        """The request's secret, and whether it is a session's."""
        if secret := _bearer(headers):
            return secret, False
        is_browser = wants_page(headers) or any(name in headers for name in _OF_A_BROWSER)
        if not (is_browser and _takes_cookie(scope, headers)):
            raise Unknown
        cookies = Cookies(headers, self._settings)
        if not (secret := cookies.get(self._gate.cookie_name)):
            raise SignedOut
        cookies.require_own_origin(scope["method"], is_page=face_of(scope["path"]) == "web")
        return secret, True

    async def _admit(self, scope: Scope, headers: Headers, is_new: bool) -> Caller:
        proof = self._proof(scope, headers)
        gate, base_url = self._gate, self._settings.public_url or f"{scope['scheme']}://{headers['host']}"
        with refusing_outages():
            credential = gate.remembered(*proof) or await in_thread(gate.look_up, *proof)
            if is_new and credential.rate_limit:
                self._limits.spend(credential.id, credential.rate_limit)
            if WORKSPACE in headers:
                caller = await in_thread(gate.admit, credential, headers, base_url)
            else:
                caller = gate.admit(credential, headers, base_url)
        caller.require("read")
        return caller


def _as_to_a_browser(send: Send) -> Send:
    """REST sends uploaded bytes too, which a browser must neither run, keep, nor give to another site."""

    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            for name, value in HEADERS.items():
                headers.setdefault(name, value)
        await send(message)

    return sending


def _takes_cookie(scope: Scope, headers: Headers) -> bool:
    return "authorization" not in headers and face_of(scope["path"]) != "mcp"


def _bearer(headers: Headers) -> str:
    scheme, _, secret = headers.get("authorization", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else ""


def _without_port(host: str) -> str:
    return host if host.endswith("]") else host.rsplit(":", 1)[0]
