"""A refusal as a page, for a person."""

from __future__ import annotations

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from scrubjay.api.errors import Code, Refusal
from scrubjay.gateway.refusals import as_response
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
    heading = _HEADINGS.get(refusal.code, "That did not work")
    page = render("error.html", request, heading=heading, message=refusal.message)
    return HTMLResponse(page, plain.status_code, HEADERS)
