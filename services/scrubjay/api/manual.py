"""The manual, made from the tools' own declarations. It is Markdown, for agents and people alike."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Any

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from scrubjay.api.base import Arguments, Name, Operation, Reply
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.manual_text import INTRODUCTION, MEANINGS, TOPICS
from scrubjay.api.schemas import input_schema

Tools = Sequence[Operation[Any, Any]]


class Man(Arguments):
    page: Name | None = Field(default=None, description="A tool or topic; left out, the index.")
    query: Name | None = Field(default=None, description="Words to look for in all pages.")
    # Agents send it to every tool.
    project: SkipJsonSchema[Name | None] = None

    def named_projects(self) -> list[str]:
        return []


class ManualEntry(Reply):
    name: str
    summary: str


class Manual(Reply):
    content: str = Field(description="Markdown.")
    results: list[ManualEntry] = Field(description="The pages that it holds or lists.")

    def as_text(self) -> str:
        return self.content


MAN = Operation(
    "man", Man, Manual, "The manual: each tool's arguments and reply, and the note format.", read_only=True
)


def manual(tools: Tools, page: str | None = None, query: str | None = None) -> Manual:
    """One page, the pages that hold every word of `query`, or else the index. `tools` is usually TOOLS."""
    every = pages(tools)
    if page and page.strip():
        name = _page_name(page, every)
        return Manual(content=every[name], results=[_entry(name, every[name])])
    words = (query or "").casefold().split()
    found = [
        _entry(name, text) for name, text in every.items() if all(word in text.casefold() for word in words)
    ]
    lines = "\n".join(f"- `{entry.name}`: {entry.summary}" for entry in found)
    if not words:
        return Manual(content=f"{INTRODUCTION}\n\n{lines}", results=found)
    return Manual(content=lines or "No page of the manual has all of those words.", results=found)


def pages(tools: Tools) -> dict[str, str]:
    """Each page by its name. A page starts with `# name`, an empty line and a sentence that sums it up."""
    return {**{f"bm_{tool.name}": _tool_page(tool) for tool in tools}, **TOPICS}


def _page_name(asked: str, every: dict[str, str]) -> str:
    name = asked.strip().lower().replace("-", "_")
    for candidate in (name, f"bm_{name}"):
        if candidate in every:
            return candidate
    raise Refusal(Code.NOT_FOUND, f"The manual has no page {asked!r}. The pages are: {', '.join(every)}.")


def _entry(name: str, text: str) -> ManualEntry:
    return ManualEntry(name=name, summary=re.split(r"(?<=\.)\s", text.split("\n\n")[1])[0])


def _tool_page(tool: Operation[Any, Any]) -> str:
    description, _, example = tool.description.partition(" Example: ")
    schema = input_schema(tool)
    rows = [_row(name, each, name in schema["required"]) for name, each in schema["properties"].items()]
    synonyms = ", ".join(f"`{other}` for `{name}`" for other, name in tool.arguments.synonyms.items())
    parts = [
        f"# bm_{tool.name}",
        f"{description} {_effect(tool)}",
        "\n".join(["| Argument | Type | Default | Meaning |", "| --- | --- | --- | --- |", *rows]),
        synonyms and f"Also accepted: {synonyms}.",
        f"The JSON reply has {', '.join(f'`{name}`' for name in tool.reply.model_fields)}.",
        example and f"Example:\n\n```json\n{example}\n```",
    ]
    return "\n\n".join(filter(None, parts))


def _effect(tool: Operation[Any, Any]) -> str:
    if tool.read_only:
        return "It only reads."
    return "It can overwrite or remove." if tool.destructive else "It can make changes."


def _row(name: str, schema: dict[str, Any], is_required: bool) -> str:
    kind = ", ".join(f"`{choice}`" for choice in schema.get("enum", [])) or schema["type"]
    default = schema.get("default", "")
    shown = default and f"`{default}`" if isinstance(default, str) else f"`{json.dumps(default)}`"
    meaning = schema.get("description") or MEANINGS.get(name, "")
    # Globs and operators are text here, not emphasis or a formula.
    meaning = re.sub(r"\{.*\}|\$\w+|[\w*/]*\*[\w*/]*(?:\.\w+)?", r"`\g<0>`", meaning).replace("|", r"\|")
    return f"| `{name}` | {kind} | {'required' if is_required else shown} | {meaning} |"
