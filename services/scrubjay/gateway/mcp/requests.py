"""What every MCP handler does with a request: finds its caller, runs it off the loop, reports a refusal."""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar, cast

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.shared.exceptions import MCPError
from pydantic_core import to_json
from starlette.requests import Request

from scrubjay.api.base import Reply
from scrubjay.api.errors import Code, Refusal
from scrubjay.gateway.access import Caller, agent_name
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.meter import METER
from scrubjay.gateway.operations import Operations
from scrubjay.gateway.projects import ensure_first_project
from scrubjay.gateway.refusals import refusing_outages
from scrubjay.gateway.sign_in.oauth import note_lacking_scope
from scrubjay.gateway.threads import in_thread
from scrubjay.runtime.errors import Unavailable

T = TypeVar("T")
Context = ServerRequestContext[Any, Any]


async def answer(backend: Backend, context: Context, name: str, work: Callable[[Operations], T]) -> T:
    """For anything but a tool's call, a refusal is a protocol error. `name` is what the metrics call it."""
    try:
        return await _run(backend, context, name, work)
    except Refusal as refusal:
        code = types.INTERNAL_ERROR if refusal.code == Code.UNAVAILABLE else types.INVALID_PARAMS
        raise MCPError(code, refusal.message, refusal.as_dict()) from None


async def answer_tool(
    backend: Backend, context: Context, name: str, work: Callable[[Operations], types.CallToolResult]
) -> types.CallToolResult:
    try:
        return await _run(backend, context, name, work)
    except Refusal as refusal:
        note_lacking_scope(cast(Request, context.request), refusal)
        text = json.dumps(refusal.as_dict(), ensure_ascii=False)
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=True)


def as_json(reply: Reply) -> types.CallToolResult:
    fields = reply.model_dump(mode="json")
    text = types.TextContent(text=to_json(fields).decode())
    return types.CallToolResult(content=[text], structured_content=fields)


def caller_of(context: Context) -> Caller:
    caller = cast(Caller, cast(Request, context.request).state.caller)
    # Without a handshake, each request names its client.
    client = dict(context.meta or {}).get("io.modelcontextprotocol/clientInfo")
    if isinstance(client, dict) and client.get("name"):
        return replace(caller, agent=agent_name(str(client["name"])))
    return caller


def welcome(backend: Backend, caller: Caller) -> None:
    # An outage is reported by the call that follows.
    with suppress(Unavailable):
        ensure_first_project(backend, caller)


async def _run(backend: Backend, context: Context, name: str, work: Callable[[Operations], T]) -> T:
    def welcomed(caller: Caller) -> T:
        welcome(backend, caller)
        with refusing_outages():
            return work(Operations(backend, caller))

    with METER.measure("mcp", name):
        if unreadable := cast(Request, context.request).state.refusal:
            raise unreadable
        return await in_thread(welcomed, caller_of(context))
