"""One request from someone who may not be signed in, and the ways to answer it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from scrubjay.api.addresses import is_loopback
from scrubjay.catalog.values import SECOND, now
from scrubjay.gateway.access import Credential
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.web.rendering import render
from scrubjay.gateway.web.signing_in.cookies import Cookies

# Browsers read `//host` and `/\host` as another site, and drop tabs and line breaks before they look.
_OWN_ADDRESS = re.compile(r"/(?![/\\])[!-~]{0,2000}")


@dataclass
class Door:
    request: Request
    backend: Backend
    # The posted form, or else the query string.
    fields: Mapping[str, str]

    @property
    def cookies(self) -> Cookies:
        return Cookies(self.request.headers, self.backend.settings)

    @property
    def destination(self) -> str:
        """The page that the person came for, if it is one of ours."""
        wanted = self.fields.get("next", "")
        return wanted if _OWN_ADDRESS.fullmatch(wanted) else "/"

    @property
    def trusts_ticket(self) -> bool:
        """Whether to use it without a click. It may be a stranger's, and sign the person in as them.

        A link in a mail program also looks as if no page had led to it, so a team's server always asks.
        """
        headers = self.request.headers
        return headers.get("sec-fetch-site") == "none" and is_loopback(f"//{headers['host']}")

    def form(self, status: int = 200, problem: str = "") -> Response:
        settings = self.backend.settings
        page = render(
            "signing_in/form.html",
            self.request,
            destination=self.destination,
            problem=problem,
            trusts_ticket=self.trusts_ticket,
            issuer_via=settings.public_url if settings.oidc_client_id else "",
        )
        return HTMLResponse(page, status)

    def let_in(self, credential: Credential) -> Response:
        gate = self.backend.gate
        gate.admit(credential, {}, "").require("read")
        secret, expires_at = gate.sessions.open(credential)
        self.end_session()
        response = RedirectResponse(self.destination, 303)
        self.cookies.set(response, gate.cookie_name, secret, (expires_at - now()) // SECOND)
        return response

    def end_session(self) -> None:
        gate = self.backend.gate
        if secret := self.cookies.get(gate.cookie_name):
            gate.end_session(secret)
