"""Every link in a note's body, with the bytes that spell its target."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import pyromark

from scrubjay.notes.body import Body
from scrubjay.notes.link_syntax import (
    LINKS_TO,
    Link,
    markdown_link_type,
    markdown_target,
    titled_type,
    wiki_target_span,
    wikilink_type,
)
from scrubjay.notes.observations import context_start
from scrubjay.notes.outline import OPTIONS, Item, LinkSpan, Outline
from scrubjay.notes.plain import BLOCK_ID

_RELATION_TYPE = re.compile(r"""(?:"([^"\n]{1,200})"|'([^'\n]{1,200})'|([^\s\[\]"`<>#]{1,200}))[ \t]+""")
_LETTER = re.compile(r"[^\W\d_]")
# The destination up to its `#fragment`, with or without angle brackets.
_DESTINATION = re.compile(rb"[ \t]*(?:\n[ \t>]*)?(?:<((?:\\[^#]|&#|[^>#\n])*+)|((?:&#|[^\s#])*+))")
_DEFINITION_LABEL = re.compile(rb"\[(?:\\.|[^\]\\])*+\]:", re.DOTALL)


@dataclass(slots=True)
class Occurrence:
    link: Link
    position: int
    # None for `[text][label]`, whose target is spelled in its definition.
    target_span: tuple[int, int] | None
    in_angles: bool = False


def body_links(outline: Outline) -> list[Occurrence]:
    body = outline.body
    types = {item.first_link.start: _relation_type(body, item) for item in outline.items if item.first_link}
    found = [
        _wikilink(body, span, types.get(span.start, LINKS_TO))
        if span.style == "WikiLink"
        else _markdown_link(body, span)
        for span in outline.links
    ]
    occurrences = [occurrence for occurrence in found if occurrence]
    if b"]:" in body.source:
        used = {each.link.target: each.link.type for each in occurrences if each.target_span is None}
        occurrences += _definitions(body, used)
        occurrences.sort(key=lambda occurrence: occurrence.position)
    return occurrences


def _relation_type(body: Body, item: Item) -> str:
    """The type of an item's first link: `- type [[Target]] (context)`."""
    link = item.first_link
    if not link or link.embed or not (match := _RELATION_TYPE.fullmatch(body.slice(item.start, link.start))):
        return LINKS_TO
    rest = BLOCK_ID.sub("", body.slice(link.end, item.end)).rstrip()
    if rest[: context_start(rest)].strip():
        return LINKS_TO
    # `**Related:**` and Dataview's `parent::` name a type too.
    name = (match[1] or match[2] or match[3].strip("*:：")).strip()
    return name if _LETTER.search(name) else LINKS_TO


def _wikilink(body: Body, span: LinkSpan, relation: str) -> Occurrence | None:
    opening = span.start + span.embed + 2
    inside = body.slice(opening, span.end - 2)
    first, last = wiki_target_span(inside)
    target = inside[first:last]
    if not target or "\n" in target:
        return None
    start = opening + len(inside[:first].encode())
    link = Link(target, wikilink_type(target, relation, embed=span.embed), False, body.line_at(start))
    return Occurrence(link, span.start, (start, start + len(target.encode())))


def _markdown_link(body: Body, span: LinkSpan) -> Occurrence | None:
    if span.style in ("Autolink", "Email") or not (target := markdown_target(span.destination)):
        return None
    relation = titled_type(span.title) or markdown_link_type(target, embed=span.embed)
    link = Link(target, relation, True, body.line_at(span.start))
    label_end = body.source.find(b"](", span.label_end, span.end) if span.style == "Inline" else -1
    if label_end < 0:
        return Occurrence(link, span.start, None)
    return _spelled(body, link, span.start, label_end + 2, span.end - 1)


def _definitions(body: Body, used: dict[str, str | None]) -> Iterator[Occurrence]:
    """A definition that nothing uses is no relation."""
    for definition in pyromark.reference_definitions(body.for_parser(), options=OPTIONS).values():
        start, end = definition["span"]["start"], definition["span"]["end"]
        target = markdown_target(definition["dest"])
        if target and (label := _DEFINITION_LABEL.match(body.source, start, end)):
            link = Link(target, used.get(target), True, body.line_at(start))
            yield _spelled(body, link, start, label.end(), end)


def _spelled(body: Body, link: Link, position: int, start: int, end: int) -> Occurrence:
    match = _DESTINATION.match(body.source, start, end)
    assert match, "the pattern matches the empty string"
    in_angles = match[1] is not None
    return Occurrence(link, position, match.span(1 if in_angles else 2), in_angles)
