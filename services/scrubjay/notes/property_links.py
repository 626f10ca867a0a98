"""Wikilinks in frontmatter values. Each is a relation named by the nearest key."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from scrubjay.notes.head import Head
from scrubjay.notes.lines import Splice, line_offsets, splice
from scrubjay.notes.link_syntax import LINKS_TO, Link, fits_wikilink, wiki_target_span, wikilink_type
from scrubjay.notes.yaml_tree import Node
from scrubjay.notes.yaml_writer import quoted

WIKILINK = re.compile(r"(!?)\[\[(?!\[)((?:[^\[\]]|\[(?!\[)|\](?!\]))*+)\]\]")
_ENDS_PLAIN_SCALAR = re.compile(r": |[,\[\]{}]|\A[-?:&*!%@`'\">]|:\Z")


@dataclass(slots=True)
class _Value:
    """A scalar: what it says, where it is typed, and its links with their targets' spans in `text`."""

    text: str
    start: int
    end: int
    style: str
    links: list[tuple[Link, int, int]]


def property_links(text: str, head: Head) -> list[Link]:
    return [link for value in _linking_values(text, head) for link, _, _ in value.links]


def property_splices(text: str, head: Head, new_target: Callable[[Link], str | None]) -> Iterator[Splice]:
    for value in _linking_values(text, head):
        changes = {
            index: (start, end, target)
            for index, (link, start, end) in enumerate(value.links)
            if (target := new_target(link)) and target != link.target and fits_wikilink(target)
        }
        if changes:
            yield value.start, value.end, _respelled(text[value.start : value.end], value, changes)


def replace_property_links(
    text: str, head: Head, new_text: Callable[[Link, str, bool], str]
) -> Iterator[Splice]:
    """Asks what replaces each link, given what is between its brackets and whether it is the whole value."""
    for value in _linking_values(text, head):
        links = {start: link for link, start, _ in value.links}
        changes = [
            (*match.span(), new_text(link, match[2], match[0] == value.text.strip()))
            for match in WIKILINK.finditer(value.text)
            if (link := links.get(match.start(2) + wiki_target_span(match[2])[0]))
        ]
        typed = text[value.start : value.end]
        # A block scalar ends with its last line's ending.
        yield value.start, value.start + len(typed.rstrip()), quoted(splice(value.text, changes))


def _respelled(typed: str, value: _Value, changes: dict[int, Splice]) -> str:
    """Change only the targets where the scalar's style allows it; otherwise quote the whole value."""
    spans = list(_target_spans(typed))
    targets = [target for _, _, target in changes.values()]
    needs_quotes = not value.style and any(_ENDS_PLAIN_SCALAR.search(target) for target in targets)
    if needs_quotes or len(spans) != len(value.links) or not all(map(str.isprintable, targets)):
        return quoted(splice(value.text, changes.values()))
    return splice(typed, [(*spans[i][:2], _escaped(change[2], value.style)) for i, change in changes.items()])


def _escaped(target: str, style: str) -> str:
    if style == '"':
        return quoted(target)[1:-1]
    return target.replace("'", "''") if style == "'" else target


def _linking_values(text: str, head: Head) -> Iterator[_Value]:
    block = head.frontmatter
    if block is None or text.find("[[", block.start, block.end) < 0:
        return
    line_starts = line_offsets(text[: block.end])
    for key, node in _scalars(block.mapping, LINKS_TO):
        value = _Value(node.text, node.start, node.end, node.style, [])
        if not node.style and text.endswith("[[", 0, node.start) and text.startswith("]]", node.end):
            # To YAML, an unquoted `[[Link]]` is a list in a list.
            value = _Value(f"[[{node.text}]]", node.start - 2, node.end + 2, "", [])
        line = bisect_right(line_starts, node.start)
        for start, end, embed in _target_spans(value.text):
            target = value.text[start:end]
            if "\n" not in target:
                link = Link(target, wikilink_type(target, key, embed=embed), False, line)
                value.links.append((link, start, end))
        if value.links:
            yield value


def _scalars(node: Node, key: str) -> Iterator[tuple[str, Node]]:
    if node.kind == "scalar":
        yield key, node
    elif node.kind == "list":
        for child in node.children:
            yield from _scalars(child, key)
    elif node.kind == "mapping":
        for name, child in node.entries():
            yield from _scalars(child, name.resolved.text.strip() or key)


def _target_spans(text: str) -> Iterator[tuple[int, int, bool]]:
    for match in WIKILINK.finditer(text):
        start, end = wiki_target_span(match[2])
        if start < end:
            yield match.start(2) + start, match.start(2) + end, bool(match[1])
