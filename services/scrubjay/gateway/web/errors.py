"""A refusal as a page, for a person."""

from __future__ import annotations

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from scrubjay.api.errors import Code, Refusal
from scrubjay.gateway.credentials import SignedOut
from scrubjay.gateway.refusals import as_response
from scrubjay.gateway.web import addresses
from scrubjay.gateway.web.rendering import HEADERS, render

_HEADINGS = {
    Code.NOT_FOUND: "Nothing is here",
    Code.FORBIDDEN: "You may not do that",
    Code.RATE_LIMITED: "Too many requests",
    Code.UNAVAILABLE: "Part of the server is away",
    Code.OUTCOME_UNKNOWN: "That may or may not have been saved",
}


def wants_page(headers: Headers) -> bool:
    """Our scripts ask for no HTML, and are refused in the JSON that REST gives."""
    return "text/html" in headers.get("accept", "")


def refusal_page(request: Request, refusal: Refusal) -> Response:
    plain = as_response(refusal)
    if not wants_page(request.headers):
        return plain
    is_signed_out = isinstance(refusal, SignedOut)
    if is_signed_out and request.method in ("GET", "HEAD"):
        return _to_sign_in(request)
    heading = "Sign in first" if is_signed_out else _HEADINGS.get(refusal.code, "That did not work")
    page = render("error.html", request, heading=heading, message=refusal.message)
    advice = {
        name: plain.headers[name] for name in ("Retry-After", "WWW-Authenticate") if name in plain.headers
    }
    return HTMLResponse(page, plain.status_code, {**HEADERS, **advice})


def _to_sign_in(request: Request) -> Response:
    """The browser carries the address's fragment along by itself."""
    path, query = request.scope["raw_path"], request.scope["query_string"]
    wanted = (path + b"?" + query if query else path).decode("latin-1")
    return RedirectResponse(
        addresses.with_query(addresses.SIGN_IN, next=wanted if wanted != "/" else ""), 303, HEADERS
    )
