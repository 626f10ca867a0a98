"""The parser's events as a tree, whose nodes know their lines in the file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import pyromark

from scrubjay.gateway.markup import Prose
from scrubjay.notes.body import Body
from scrubjay.notes.head import Head
from scrubjay.notes.outline import OPTIONS
from scrubjay.notes.standard_links import Wikilink

# Stands before a character that was escaped, so that it starts no tag or highlight. A body holds no NUL.
ESCAPED = "\0"

_PARSER = pyromark.Markdown(options=OPTIONS)
_DEEPEST = 60
# A shorter line keeps its break, as in Obsidian. A longer one was wrapped, and flows into the next.
_WRAPPED = 60
_COMMENT_MARK = re.compile(rb"%%")
_BLOCKS = {"Paragraph", "Heading", "BlockQuote", "CodeBlock", "HtmlBlock", "List", "Table", "Rule"}
_BLOCK_ID = re.compile(r"(?:\A|\s)(\^[A-Za-z0-9-]+)\Z")


class TooDeep(Exception):
    pass


@dataclass(slots=True)
class Node:
    """`kind` is the parser's name for it. The `detail` of a leaf is its text."""

    kind: str
    detail: Any = None
    first: int = 0
    last: int = 0
    children: list[Node] = field(default_factory=list)
    block_id: str | None = None

    @property
    def words(self) -> str:
        own = self.detail if self.kind in ("Text", "Code", "Html") else " " * self.kind.endswith("Break")
        return str(own).replace(ESCAPED, "") + "".join(child.words for child in self.children)

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()


def parse(markdown: str, first_line: int) -> Node:
    head = Head("", "", body_line=first_line)
    body = Body(_without_comments(Body(markdown, head)), head)
    events: Any = _PARSER.events_with_range(body.for_parser(), merge_text=False)
    path, reached = [Node("Note")], 0
    for event, span in events:
        (kind, detail), start, end = _named(event), span["start"], span["end"]
        if kind == "End":
            _finish(path.pop())
            continue
        node = Node(kind, detail, body.line_at(start), body.line_at(max(start, end - 1)))
        path[-1].children.append(node)
        if kind == "Start":
            node.kind, node.detail = _named(detail)
            path.append(node)
            if len(path) > _DEEPEST:
                raise TooDeep
            if node.kind in ("Link", "Image") and "WikiLink" in node.detail["link_type"]:
                inside = body.slice(start + 2 + (node.kind == "Image"), end - 2)
                node.kind, node.detail = f"Wiki{node.kind}", Wikilink.of(inside)
        elif kind == "Text" and body.source.endswith(b"\\", reached, start):
            node.detail = ESCAPED + detail
        elif kind == "SoftBreak" and start - body.span_of_lines(node.first, node.first)[0] < _WRAPPED:
            node.kind = "HardBreak"
        reached = start if kind == "Start" else end
    _give_ids_to_blocks(path[0])
    return path[0]


def _named(value: Any) -> tuple[str, Any]:
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


def _finish(node: Node) -> None:
    """Joins runs of text, and gives a tight list's items paragraphs, which are what a citation marks."""
    joined: list[Node] = []
    for is_text, group in groupby(node.children, lambda child: child.kind == "Text"):
        run = list(group)
        text = "".join(each.detail for each in run) if is_text else ""
        joined += [Node("Text", text, run[0].first, run[-1].last)] if is_text else run
    node.children = joined
    if node.kind == "Item":
        node.children = []
        for is_block, group in groupby(joined, lambda child: child.kind in _BLOCKS):
            run = list(group)
            node.children += run if is_block else [Node("Paragraph", None, run[0].first, run[-1].last, run)]
    _give_ids_to_blocks(node)


def _give_ids_to_blocks(parent: Node) -> None:
    """An id on a line of its own names the block above."""
    kept: list[Node] = []
    for node in parent.children:
        ending = node.children[-1] if node.kind == "Paragraph" and node.children else None
        if ending and ending.kind == "Text" and (found := _BLOCK_ID.search(ending.detail)):
            ending.detail = ending.detail[: found.start()]
            if kept and len(node.children) == 1 and not ending.detail:
                kept[-1].block_id = found[1]
                continue
            node.block_id = found[1]
        kept.append(node)
    parent.children = kept


def _without_comments(body: Body) -> str:
    """Their line ends stay, so that every line keeps its number. A `%%` that nothing closes is text."""
    source = body.source
    prose = Prose(body.for_parser() if b"%%" in source else "")
    kept, reached = [], 0
    while mark := prose.search(_COMMENT_MARK, source, reached):
        if (end := source.find(b"%%", mark.end())) < 0:
            break
        kept += [source[reached : mark.start()], b"\n" * source.count(b"\n", mark.start(), end)]
        reached = end + 2
    return b"".join([*kept, source[reached:]]).decode()
