"""A tool for each of `api.TOOLS`."""

from __future__ import annotations

from functools import cache, partial
from typing import Any

import mcp_types as types

from scrubjay.api.base import Operation
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.operations import TOOLS
from scrubjay.api.reading import READ
from scrubjay.api.schemas import input_schema
from scrubjay.gateway.access import Caller, ranks_at_least
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.mcp.images import image_content
from scrubjay.gateway.mcp.requests import Context, answer_tool, as_json, caller_of, welcome
from scrubjay.gateway.meter import NO_OPERATION
from scrubjay.gateway.operations import Operations
from scrubjay.gateway.threads import in_thread
from scrubjay.notes.images import is_image

_BY_NAME = {f"bm_{operation.name}": operation for operation in TOOLS}
_FORMATS = ["text", "json"]


async def list_tools(backend: Backend, context: Context, _params: object) -> types.ListToolsResult:
    caller = caller_of(context)
    await in_thread(welcome, backend, caller)
    return types.ListToolsResult(tools=[described(name) for name in _offered(backend, caller)])


async def call_tool(
    backend: Backend, context: Context, params: types.CallToolRequestParams
) -> types.CallToolResult:
    tool = _BY_NAME.get(params.name)
    work = partial(_call, params.name, dict(params.arguments or {}))
    return await answer_tool(backend, context, tool.name if tool else NO_OPERATION, work)


@cache
def described(name: str) -> types.Tool:
    operation = _BY_NAME[name]
    schema = input_schema(operation)
    schema["properties"]["output_format"] = {
        "type": "string",
        "enum": _FORMATS,
        "default": operation.default_format,
    }
    return types.Tool(
        name=name, description=operation.description, input_schema=schema, annotations=hints(operation)
    )


def hints(operation: Operation[Any, Any]) -> types.ToolAnnotations:
    return types.ToolAnnotations(
        read_only_hint=operation.read_only,
        destructive_hint=operation.destructive,
        idempotent_hint=operation.read_only or operation.idempotent,
        open_world_hint=False,
    )


def _offered(backend: Backend, caller: Caller) -> list[str]:
    """bm_project stays on a read-only connection, because it also lists. Its `create` is refused."""
    edits = caller.may("write") and any(
        ranks_at_least(member.role, "editor") for member in caller.credential.memberships
    )
    manages = edits and caller.may("manage") and backend.settings.allow_project_delete
    allowed = {"read": True, "write": edits, "manage": manages}
    return [name for name, tool in _BY_NAME.items() if allowed[tool.rights]]


def _call(name: str, given: dict[str, Any], operations: Operations) -> types.CallToolResult:
    operation = _BY_NAME.get(name)
    if operation is None:
        tools = ", ".join(_offered(operations.backend, operations.caller))
        raise Refusal(Code.NOT_FOUND, f"There is no tool {name!r}. The tools are: {tools}.")
    output_format = given.pop("output_format", None) or operation.default_format
    if output_format not in _FORMATS:
        raise Refusal(Code.INVALID_ARGUMENT, "output_format is text or json.")
    arguments = operation.arguments.parse(given)
    reply = operations.call(operation, arguments)
    is_seen = operation is READ and arguments.include_content and is_image(reply.file_path)
    images = image_content(operations, reply) if is_seen else []
    if output_format == "text":
        return types.CallToolResult(content=[types.TextContent(text=reply.as_text()), *images])
    result = as_json(reply)
    result.content += images
    return result
