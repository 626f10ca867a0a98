"""The tools for a model that is called through its own client library, without MCP."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from pydantic_core import from_json

from scrubjay.api.base import Operation
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.operations import TOOLS
from scrubjay.api.schemas import input_schema
from scrubjay.client.async_sdk import in_thread
from scrubjay.client.sdk import Client

_BY_NAME = {f"bm_{tool.name}": tool for tool in TOOLS}
_SCOPE = ("project", "projects", "all_projects")
# The program may serve other people, whose words must not choose which of its files are read.
_LOCAL_FILE = "image_path"


class ToolResult(NamedTuple):
    text: str
    is_error: bool = False


class Toolbox:
    """A client with a project keeps the model inside it. No model is offered `bm_project_delete`.

    Definitions are plain dicts, typed `Any` so that each library's own types take them.
    """

    def __init__(self, client: Client, *, read_only: bool = False, only: Iterable[str] | None = None) -> None:
        self._client = client
        self._hidden = _SCOPE if client.project_name else ()
        self._tools = {
            name: tool
            for name, tool in _BY_NAME.items()
            if tool.rights != "manage"
            and (tool.read_only or not read_only)
            and not (self._hidden and tool.name == "project")
        }
        if only is not None:
            self._tools = {name: self._named(name) for name in only}

    def for_anthropic(self) -> list[Any]:
        return self._definitions("input_schema")

    def for_openai(self) -> list[Any]:
        """For Chat Completions, and the many servers that copy it."""
        return [{"type": "function", "function": each} for each in self._definitions("parameters")]

    def for_openai_responses(self) -> list[Any]:
        # Strict mode would make every argument required.
        return [{"type": "function", **each, "strict": False} for each in self._definitions("parameters")]

    def for_ollama(self) -> list[Any]:
        return self.for_openai()

    def run(self, name: str, arguments: str | Mapping[str, Any] | None) -> ToolResult:
        """A refusal is a result too, as the model can often put it right. `arguments` may be JSON text."""
        try:
            tool = self._named(name)
            parsed = tool.arguments.parse(_decoded(arguments))
            self._require_within(dict(parsed))
            reply = self._client.call(tool, parsed)
        except Refusal as refusal:
            return ToolResult(json.dumps(refusal.as_dict(), ensure_ascii=False), is_error=True)
        return ToolResult(reply.as_text() if tool.default_format == "text" else reply.model_dump_json())

    async def arun(self, name: str, arguments: str | Mapping[str, Any] | None) -> ToolResult:
        return await in_thread(self.run, name, arguments)

    def _definitions(self, schema_key: str) -> list[dict[str, Any]]:
        definitions = []
        for name, tool in self._tools.items():
            schema = input_schema(tool)
            for hidden in (*self._hidden, _LOCAL_FILE):
                schema["properties"].pop(hidden, None)
            definitions.append({"name": name, "description": tool.description, schema_key: schema})
        return definitions

    def _named(self, name: str) -> Operation[Any, Any]:
        if name not in self._tools:
            tools = ", ".join(self._tools)
            raise Refusal(Code.NOT_FOUND, f"There is no tool {name!r}. The tools are: {tools}.")
        return self._tools[name]

    def _require_within(self, given: Mapping[str, Any]) -> None:
        if given.get(_LOCAL_FILE):
            raise Refusal(Code.FORBIDDEN, "These tools read no local files. Give the image as base64.")
        project = self._client.project_name
        if others := [name for name in self._hidden if given.get(name) and given[name] != project]:
            raise Refusal(Code.FORBIDDEN, f"These tools work in {project} only. Leave out {others[0]}.")


def _decoded(arguments: object) -> object:
    if not isinstance(arguments, str):
        return dict(arguments) if isinstance(arguments, Mapping) else arguments or {}
    try:
        return from_json((arguments.strip() or "{}").encode())
    except ValueError as error:
        raise Refusal(
            Code.INVALID_ARGUMENT, f"The arguments are not JSON ({error}). Send one object."
        ) from None
