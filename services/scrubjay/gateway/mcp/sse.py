"""MCP's legacy transport: a client holds `GET /sse` open, posts each message, and reads replies there.

The stream only carries replies. Each message is admitted and answered as one to /mcp is.
"""

import asyncio
import json
import secrets
from collections.abc import AsyncIterable, AsyncIterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.sign_in import SSE_PATH
from scrubjay.gateway.access import Caller, agent_name
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.bodies import read_body, replaying
from scrubjay.gateway.mcp.replicas import Ticket, Tickets, no_session, pass_on

_MESSAGES_PATH = f"{SSE_PATH}/messages"
_MOST_STREAMS_A_KEY = 32
# Calls in progress and replies that the client has not read.
_MOST_OUTSTANDING = 64
_CHECK_SECONDS = 1


@dataclass
class _Stream:
    opener: Caller
    name: str = field(default_factory=secrets.token_hex)
    replies: asyncio.Queue[str] = field(default_factory=asyncio.Queue)
    calls: int = 0
    # The client's name, from the handshake.
    agent: str = ""

    def belongs_to(self, caller: Caller) -> bool:
        """The same key or person, narrowed in the same way. A renewed token is the same person."""

        def identity(each: Caller) -> object:
            return each.credential.id, each.usual.id, each.only_project, each.read_only

        return identity(caller) == identity(self.opener)


def sse_routes(backend: Backend, mcp: ASGIApp, instance: str) -> APIRouter:
    router, tickets = APIRouter(include_in_schema=False), Tickets(backend.settings.service_token)
    streams: dict[str, _Stream] = {}

    async def opened(request: Request) -> AsyncIterator[_Stream]:
        """Done beforehand, since a refusal must come before the status line does."""
        stream = _Stream(request.state.caller)
        key_id = stream.opener.credential.id
        if sum(each.opener.credential.id == key_id for each in streams.values()) >= _MOST_STREAMS_A_KEY:
            message = f"A key may have {_MOST_STREAMS_A_KEY} SSE sessions open. Close one."
            raise Refusal(Code.RATE_LIMITED, message, retry_after=5)
        streams[stream.name] = stream
        try:
            yield stream
        finally:
            del streams[stream.name]

    @router.get(SSE_PATH, response_class=EventSourceResponse)
    async def listen(
        request: Request, stream: Annotated[_Stream, Depends(opened)]
    ) -> AsyncIterable[ServerSentEvent]:
        session = tickets.seal(Ticket(stream.name, instance, *request.scope["server"]))
        yield ServerSentEvent(event="endpoint", raw_data=f"{_MESSAGES_PATH}?session_id={session}")
        # A call that has begun gets its reply, even from a server that is stopping.
        while await _may_stay(backend, request) or stream.calls or not stream.replies.empty():
            with suppress(TimeoutError):
                async with asyncio.timeout(_CHECK_SECONDS):
                    reply = await stream.replies.get()
                yield ServerSentEvent(event="message", raw_data=reply)

    @router.post(_MESSAGES_PATH)
    async def receive(request: Request, session_id: str) -> Response:
        ticket = tickets.open(session_id)
        body = await read_body(request, backend.settings.max_message_bytes)
        if ticket.instance != instance:
            return await pass_on(ticket, request, body)
        stream = streams.get(ticket.stream)
        if not (stream and stream.belongs_to(request.state.caller)):
            raise no_session()
        if stream.calls + stream.replies.qsize() >= _MOST_OUTSTANDING:
            message = f"A session may have {_MOST_OUTSTANDING} replies outstanding. Read some first."
            raise Refusal(Code.RATE_LIMITED, message, retry_after=1)
        stream.calls += 1
        try:
            return await _deliver(mcp, stream, request, body)
        finally:
            stream.calls -= 1

    return router


async def _may_stay(backend: Backend, request: Request) -> bool:
    try:
        await request.state.admit_again()
    except Refusal as refusal:
        if refusal.code != Code.UNAVAILABLE:
            return False
    return not backend.stopping.is_set()


async def _deliver(mcp: ASGIApp, stream: _Stream, request: Request, body: bytes) -> Response:
    """The POST ends only when its call has, so it can still carry an OAuth challenge."""
    stream.agent = stream.agent or _client_name(body)
    if stream.agent:
        request.state.caller = replace(request.state.caller, agent=stream.agent)
    MutableHeaders(scope=request.scope)["accept"] = "application/json, text/event-stream"
    sent: list[Message] = []

    async def collect(message: Message) -> None:
        sent.append(message)

    await mcp(request.scope, replaying(body, request.receive), collect)
    status, reply = sent[0]["status"], b"".join(message.get("body", b"") for message in sent)
    if status != 200:
        return Response(reply, status, media_type="application/json")
    stream.replies.put_nowait(reply.decode())
    return Response(status_code=202)


def _client_name(body: bytes) -> str:
    with suppress(ValueError, RecursionError, LookupError, TypeError):
        return agent_name(str(json.loads(body)["params"]["clientInfo"]["name"]))
    return ""
