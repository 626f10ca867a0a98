"""Writes a method of the SDK for each tool in `api`. A test fails while they are out of date."""

from __future__ import annotations

import subprocess
import sys
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from devtools.project import ROOT
from scrubjay.api.base import Operation
from scrubjay.api.operations import TOOLS
from scrubjay.api.schemas import input_schema

_CLIENT = ROOT / "services" / "scrubjay" / "client"
_TYPES = {
    "string": "str",
    "integer": "int",
    "number": "float",
    "boolean": "bool",
    "object": "Mapping[str, Any]",
}
# What may be given without its name, for the tools where that is not just the required arguments.
_POSITIONAL = {
    "search": ["query"],
    "write": ["content"],
    "edit": ["identifier", "command", "content"],
    "move": ["identifier"],
    "delete": ["identifier"],
    "list": ["path"],
    "find": ["path"],
    "history": ["identifier", "command"],
    "man": ["page"],
}
_HEAD = '''"""Generated from the tools in `api` by `python -m devtools.sdk_methods`. Do not edit."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, cast

if TYPE_CHECKING:
{imports}


class {name}(ABC):
    @abstractmethod
    {define} _call_tool(self, name: str, given: Mapping[str, Any]) -> object: ...
'''


def generated() -> dict[Path, str]:
    return {
        _CLIENT / "methods.py": _module("Methods", "def", ""),
        _CLIENT / "async_methods.py": _module("AsyncMethods", "async def", "await "),
    }


def _module(name: str, define: str, wait: str) -> str:
    imports = {f"    from {tool.reply.__module__} import {tool.reply.__name__}" for tool in TOOLS}
    head = _HEAD.format(imports="\n".join(sorted(imports)), name=name, define=define)
    source = "\n".join([head, *(_method(tool, define, wait) for tool in TOOLS)])
    for step in (["check", "--select=I", "--fix-only", "--quiet"], ["format"]):
        command = [sys.executable, "-m", "ruff", *step, f"--stdin-filename={_CLIENT / 'methods.py'}"]
        source = subprocess.check_output(command, input=source, encoding="utf-8", cwd=ROOT)
    return source


def _method(tool: Operation[Any, Any], define: str, wait: str) -> str:
    schema, reply = input_schema(tool), tool.reply.__name__
    properties = schema["properties"]
    positional = _POSITIONAL.get(tool.name, schema["required"])
    named = [name for name in properties if name not in positional]

    def parameter(name: str) -> str:
        field, kind = tool.arguments.model_fields[name], _type(properties[name])
        if field.is_required():
            return f"{name}: {kind}"
        return f"{name}: {kind}{' | None' * (field.default is None)} = {field.default!r}"

    parameters = ["self", *map(parameter, positional), *["*"] * bool(named), *map(parameter, named)]
    notes = [
        textwrap.fill(f"{name}: {text}", 96, initial_indent="    ", subsequent_indent="        ")
        for name in [*positional, *named]
        if (text := tool.arguments.model_fields[name].description)
    ]
    summary = textwrap.fill(tool.description.partition(" Example:")[0], 96)
    doc = "\n".join([summary, "", "Args:", *notes, ""]) if notes else summary
    method = (
        f"{define} {tool.name}({', '.join(parameters)}) -> {reply}:\n"
        + textwrap.indent(f'"""{doc}"""\n', "    ")
        + f'    return cast("{reply}", {wait}self._call_tool("{tool.name}", locals()))\n'
    )
    return textwrap.indent(method, "    ")


def _type(schema: Mapping[str, Any]) -> str:
    if "enum" in schema:
        return f"Literal{schema['enum']!r}"
    return f"Sequence[{_type(schema['items'])}]" if schema["type"] == "array" else _TYPES[schema["type"]]


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8", newline="\n")
