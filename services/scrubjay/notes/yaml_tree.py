"""YAML as a tree that remembers where each value was typed.

It is built from the C parser's events. PyYAML's own composer recurses without a bound, and its constructor
reads `no` as false and `12:30` as 750.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

import yaml

from scrubjay.notes.lines import storable

_ANCHOR_AND_TAG = re.compile(r"(?:[&!][^\s,\[\]{}]*\s*)*")


class BrokenYaml(Exception):
    def __init__(self, reason: str, offset: int) -> None:
        super().__init__(reason)
        self.offset = offset


class YamlOverLimit(Exception):
    pass


@dataclass(slots=True)
class Node:
    kind: Literal["scalar", "list", "mapping", "alias"]
    start: int
    end: int
    text: str = ""
    # "" for plain scalars and block collections; else the opening character: one of ' " | > [ {
    style: str = ""
    is_tagged_text: bool = False
    # A mapping's keys and values alternate. An alias has one child, the node it names.
    children: list["Node"] = field(default_factory=list)
    expanded_size: int = 1
    height: int = 0

    @property
    def resolved(self) -> "Node":
        return self.children[0] if self.kind == "alias" else self

    def entries(self) -> list[tuple["Node", "Node"]]:
        return list(zip(self.children[::2], self.children[1::2], strict=True))


def read_tree(source: str, base: int, max_depth: int, max_alias_size: int) -> Node | None:
    """The root, or None if there are only comments. Offsets count from `base`, where `source` starts."""
    document = Node("list", base, base)
    open_nodes: list[tuple[Node, str | None]] = [(document, None)]
    anchors: dict[str, Node] = {}
    alias_size = 0
    for event in _events(source, base, max_depth):
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, yaml.CollectionStartEvent):
            is_list = isinstance(event, yaml.SequenceStartEvent)
            style = ("[" if is_list else "{") if event.flow_style else ""
            node = Node("list" if is_list else "mapping", base + start, base + end, style=style, height=1)
            _check_depth(len(open_nodes), max_depth)
            open_nodes.append((node, event.anchor))
            continue
        if isinstance(event, yaml.ScalarEvent):
            node, anchor = _scalar(event, source, base), event.anchor
        elif isinstance(event, yaml.CollectionEndEvent):
            node, anchor = open_nodes.pop()
            # A block collection's own end mark lies past any comments that follow it.
            node.end = base + end if node.style else node.children[-1].end
            if node.kind == "mapping" and any(key.resolved.kind != "scalar" for key in node.children[::2]):
                # A template's `{{date}}` is, to YAML, a mapping whose key is a mapping.
                typed = source[node.start - base : node.end - base]
                node = Node("scalar", node.start, node.end, typed, "{", expanded_size=len(typed))
        elif isinstance(event, yaml.AliasEvent):
            if (named := anchors.get(event.anchor or "")) is None:
                raise BrokenYaml("found an alias with no anchor before it", base + start)
            node, anchor = Node("alias", base + start, base + end, children=[named]), None
            node.expanded_size, node.height = named.expanded_size, named.height
            _check_depth(len(open_nodes) - 1 + node.height, max_depth)
            alias_size += node.expanded_size
            if alias_size > max_alias_size:
                raise YamlOverLimit(f"its aliases expand past the limit of {max_alias_size:,} bytes")
        else:
            continue
        if anchor:
            anchors[anchor] = node
        parent = open_nodes[-1][0]
        parent.children.append(node)
        parent.expanded_size += node.expanded_size
        parent.height = max(parent.height, node.height + 1)
    if len(document.children) > 1:
        raise BrokenYaml("found a second document", document.children[1].start)
    return document.children[0] if document.children else None


def _events(source: str, base: int, max_depth: int) -> Iterator[Any]:
    try:
        yield from yaml.parse(source, Loader=yaml.CBaseLoader)
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in (error.problem or ""):
            # The scanner reads ahead of the events, and met its own limit first.
            _check_depth(max_depth + 1, max_depth)
        mark = error.problem_mark
        # An unclosed quote or bracket, or a key with no colon, is noticed only later.
        if error.context_mark and "block" not in (error.context or ""):
            mark = error.context_mark
        offset = min(mark.index if mark else 0, len(source.rstrip()))
        raise BrokenYaml(error.problem or "it does not parse", base + offset) from error
    except yaml.reader.ReaderError as error:
        offset = len(source.encode()[: error.position].decode(errors="ignore"))
        raise BrokenYaml(error.reason, base + offset) from error


def _scalar(event: Any, source: str, base: int) -> Node:
    start, end = event.start_mark.index, event.end_mark.index
    if (event.anchor or event.tag) and (prefix := _ANCHOR_AND_TAG.match(source, start, end)):
        start = prefix.end()
    if event.style in ("|", ">"):
        end = start + len(source[start:end].rstrip(" \t\r\n"))
    text = storable(event.value)
    is_tagged_text = event.tag in ("!", "tag:yaml.org,2002:str")
    node = Node("scalar", base + start, base + end, text, event.style or "", is_tagged_text)
    node.expanded_size += len(text)
    return node


def _check_depth(depth: int, max_depth: int) -> None:
    if depth > max_depth:
        raise YamlOverLimit(f"it nests past the limit of {max_depth} levels")
