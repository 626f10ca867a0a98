"""Refusals as HTTP has them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from starlette.responses import JSONResponse, Response

from scrubjay.api.errors import Code, Refusal
from scrubjay.gateway.credentials import Unknown
from scrubjay.runtime.errors import Unavailable

_STATUS = {
    Code.INVALID_ARGUMENT: 400,
    Code.OUTSIDE_PROJECT: 400,
    Code.FORBIDDEN: 403,
    Code.NOT_FOUND: 404,
    Code.AMBIGUOUS: 409,
    Code.ALREADY_EXISTS: 409,
    Code.REVISION_CONFLICT: 409,
    Code.TOO_LARGE: 413,
    Code.LOCKED: 423,
    Code.RATE_LIMITED: 429,
    Code.UNAVAILABLE: 503,
    Code.OUTCOME_UNKNOWN: 504,
}


def as_response(refusal: Refusal, status: int = 0, headers: Mapping[str, str] | None = None) -> Response:
    response = JSONResponse(refusal.as_dict(), status or _STATUS[refusal.code], headers)
    if isinstance(refusal, Unknown):
        response.status_code = 401
        response.headers.setdefault("WWW-Authenticate", "Bearer")
    if refusal.code == Code.RATE_LIMITED:
        response.headers["Retry-After"] = str(refusal.details["retry_after"])
    return response


@contextmanager
def refusing_outages() -> Iterator[None]:
    try:
        yield
    except Unavailable as error:
        raise Refusal(Code.UNAVAILABLE, f"{str(error).rstrip('.')}. Try again shortly.") from None
