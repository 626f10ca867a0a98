"""From YAML nodes to JSON-safe values. A scalar stays text unless writing its value back gives that text."""

import re
from collections.abc import Callable
from typing import Any

from scrubjay.notes.yaml_tree import Node

_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
# Eighteen digits fit the 64-bit integers of every store.
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_FLOAT = re.compile(r"-?[0-9]+\.[0-9]+(?:e[-+][0-9]+)?")


def float_text(number: float) -> str:
    """YAML 1.1 readers take `1e-07` for text; they need the dot."""
    text = repr(number)
    return text if "." in text else text.replace("e", ".0e")


def scalar_value(node: Node) -> Any:
    text = node.text
    if node.style or node.is_tagged_text:
        return text
    if text in _WORDS:
        return _WORDS[text]
    if _INTEGER.fullmatch(text):
        return int(text)
    if _FLOAT.fullmatch(text) and float_text(float(text)) == text:
        return float(text)
    return text


def value_of(node: Node, scalar: Callable[[Node], Any] = scalar_value) -> Any:
    node = node.resolved
    if node.kind == "list":
        return [value_of(child, scalar) for child in node.children]
    if node.kind == "mapping":
        return {key: value_of(value, scalar) for key, value in members(node).items()}
    return scalar(node)


def members(mapping: Node) -> dict[str, Node]:
    """A mapping's values by key, with `<<` merged in. Of a repeated key, the last counts."""
    merged: dict[str, Node] = {}
    own: dict[str, Node] = {}
    for key, value in mapping.entries():
        if key.text == "<<" and not key.style and all(item.kind == "mapping" for item in _items(value)):
            for item in reversed(_items(value)):
                merged.update(members(item))
        else:
            own[key.resolved.text] = value
    return merged | own


def texts_of(node: Node | None) -> list[str]:
    """A scalar, or the scalars in a list, as typed. Null and blank ones are left out."""
    scalars = [item for item in _items(node) if item.kind == "scalar"] if node else []
    return [item.text for item in scalars if item.text.strip() and scalar_value(item) is not None]


def _items(node: Node) -> list[Node]:
    node = node.resolved
    return [child.resolved for child in node.children] if node.kind == "list" else [node]
