"""Request bodies, read so that MCP and REST refuse the same things in the same words."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import Any

from pydantic_core import from_json
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from scrubjay.api.errors import Code, Refusal
from scrubjay.gateway.meter import count_turned_away


async def read_body(request: Request, limit: int) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise Refusal(Code.TOO_LARGE, f"A request may have {limit:,} bytes. Send less at a time.")
    return bytes(body)


def parse_json(body: bytes, allow_inf_nan: bool) -> Any:
    try:
        return from_json(body, allow_inf_nan=allow_inf_nan)
    except ValueError as error:
        is_cut = "hex escape" in str(error)
        cause = "a string holds a lone surrogate, which is half a character" if is_cut else error
        message = f"The arguments cannot be read: {cause}. Send one JSON object in UTF-8."
        raise Refusal(Code.INVALID_ARGUMENT, message) from None


class UnreadableArguments:
    """Lets a tool refuse arguments that the MCP library cannot parse, such as text cut inside an emoji.

    The library would answer with a protocol error that has no id, which a host never shows its agent.
    """

    def __init__(self, app: ASGIApp, limit: int) -> None:
        self._app = app
        self._limit = limit

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        try:
            body = await read_body(request, self._limit)
        except Refusal as too_large:
            count_turned_away(scope["path"], too_large)
            raise
        request.state.refusal = None
        try:
            parse_json(body, allow_inf_nan=True)
        except Refusal as refusal:
            request.state.refusal = refusal
            body = _without_arguments(body)
        await self._app(scope, replaying(body, receive), send)


def replaying(body: bytes, receive: Receive) -> Receive:
    """For an application that reads a request whose body has been read already."""
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay


def _without_arguments(body: bytes) -> bytes:
    with suppress(ValueError, RecursionError, LookupError, TypeError):
        message = json.loads(body.decode(errors="replace"))
        message["params"]["arguments"] = {}
        return json.dumps(message).encode()
    return body
