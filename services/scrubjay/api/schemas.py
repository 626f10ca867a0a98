"""An operation's arguments as the plain JSON Schema that every MCP host can read."""

from __future__ import annotations

from typing import Any

from scrubjay.api.base import Operation

_KEPT = ("type", "enum", "items", "default", "description")


def input_schema(operation: Operation[Any, Any]) -> dict[str, Any]:
    """No `$ref` and no `anyOf`: an optional argument is simply not required."""
    full = operation.arguments.model_json_schema()
    required = full.get("required", [])
    names = sorted(full["properties"], key=lambda name: name not in required)
    properties = {name: _plain(full["properties"][name]) for name in names}
    return {"type": "object", "properties": properties, "required": required}


def _plain(schema: dict[str, Any]) -> dict[str, Any]:
    merged = schema.get("anyOf", [{}])[0] | schema
    if "const" in merged:
        merged["enum"] = [merged["const"]]
    if "items" in merged:
        merged["items"] = _plain(merged["items"])
    return {key: merged[key] for key in _KEPT if merged.get(key) not in (None, "")}
