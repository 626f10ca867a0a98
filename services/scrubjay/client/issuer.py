"""Requests to the sign-in service: its documents, and getting, refreshing and revoking tokens."""

from __future__ import annotations

import http.client
import json
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler, Request

from scrubjay import __version__
from scrubjay.api.addresses import is_confidential, is_loopback
from scrubjay.api.errors import Code, Refusal

_ANSWER_SECONDS = 15
_LARGEST_ANSWER = 1 << 20

Json = dict[str, Any]


class Declined(Refusal):
    """An OAuth error. `error` is its code, such as `authorization_pending`."""

    def __init__(self, answer: Json) -> None:
        self.error = str(answer["error"])
        cause = f" ({answer['error_description']})" if answer.get("error_description") else ""
        super().__init__(Code.FORBIDDEN, f"The sign-in service refused: {self.error}{cause}.")


def fetch(url: str, form: dict[str, str] | None = None) -> tuple[int, Json]:
    """The status, and the JSON object or else an empty one. A form is posted."""
    if not is_confidential(url):
        raise Refusal(Code.INVALID_ARGUMENT, f"Signing in needs https, and {url!r} is not.")
    # No handler follows redirects, which could lead anywhere.
    opener = OpenerDirector()
    for handler in (ProxyHandler({} if is_loopback(url) else None), HTTPHandler(), HTTPSHandler()):
        opener.add_handler(handler)
    headers = {"accept": "application/json", "user-agent": f"scrubjay/{__version__}"}
    try:
        request = Request(url, urlencode(form).encode() if form else None, headers)
        with opener.open(request, timeout=_ANSWER_SECONDS) as response:
            status, body = response.status, response.read(_LARGEST_ANSWER)
    except (OSError, ValueError, http.client.HTTPException) as error:
        cause = getattr(error, "reason", error)
        raise Refusal(Code.UNAVAILABLE, f"{url} cannot be reached ({cause}).") from None
    with suppress(ValueError, RecursionError):
        if isinstance(document := json.loads(body), dict):
            return status, document
    return status, {}


def post(url: str, form: dict[str, str], *expected: str) -> Json:
    """The answer, which has text in each `expected` field. Raises `Declined`, or UNAVAILABLE."""
    status, answer = fetch(url, form)
    if "error" in answer and status < 500 and status != 429:
        raise Declined(answer)
    if status != 200 or not all(isinstance(answer.get(name), str) and answer[name] for name in expected):
        raise Refusal(Code.UNAVAILABLE, f"{url} gave no usable answer (HTTP {status}). Try again later.")
    return answer
