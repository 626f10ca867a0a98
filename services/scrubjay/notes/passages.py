"""Cut a body into passages, the units of search and citation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from scrubjay.notes.body import Body
from scrubjay.notes.outline import Item, Outline
from scrubjay.notes.sections import MAX_TITLE_CHARS, sections_of

PASSAGE_CHARS = 600
# One line or one observation stays whole up to this size.
MAX_WHOLE_CHARS = 1200

_UP_TO_SENTENCE_END = re.compile(r".*(?:[.!?](?=\s)|[。！？])")
_UP_TO_WORD_END = re.compile(r".*[\s，、,;]")

Lines = tuple[int, int]


@dataclass(frozen=True)
class Passage:
    section: tuple[str, ...]
    start_line: int
    end_line: int
    text: str
    plain: str


def passages_of(outline: Outline, observed: list[Item]) -> Iterator[Passage]:
    """`observed` are the items that are observations, and so passages of their own."""
    body = outline.body
    breaks = {body.line_at(position) for position in outline.breaks}
    alone = {body.line_at(item.start): body.line_at(item.end - 1) for item in observed}
    sections = {section.start_line: section for section in sections_of(outline)}
    path: tuple[str, ...] = ()
    for kind, first, last in _blocks(outline):
        if kind == "Heading" and (section := sections.get(first)):
            path = section.path
            is_bare = section.own_end_line == section.end_line and not _has_text(
                body, last + 1, section.end_line
            )
            if not is_bare and len(section.title) <= MAX_TITLE_CHARS:
                continue
        if kind == "Rule":
            continue
        for start_line, end_line in _trimmed(body, _ranges(body, first, last, breaks, alone)):
            for text, start, end in _texts(body, start_line, end_line):
                plain = outline.plain.between(start, end) if kind else " ".join(text.split())
                yield Passage(path, start_line, end_line, text, plain)


def plain_passages(body: Body, within: Lines | None = None) -> list[Passage]:
    """For text with no markup that we know: whole paragraphs, as many as fit."""
    start, end = within or (body.first_line, body.last_line)
    breaks = {line + 1 for line in range(start, end + 1) if not body.lines(line, line).strip()}
    ranges = _packed(body, start, end, breaks, PASSAGE_CHARS)
    return [
        Passage((), first, last, text, " ".join(text.split()))
        for first, last in _trimmed(body, ranges)
        for text, _, _ in _texts(body, first, last)
    ]


def _blocks(outline: Outline) -> Iterator[tuple[str | None, int, int]]:
    """Each block's kind and lines. Lines that the parser passes over, link definitions, have no kind."""
    body = outline.body
    reached = body.first_line
    for block in outline.blocks:
        # A list's span can take in the indentation of the line after it.
        end = block.start + len(body.source[block.start : block.end].rstrip())
        first, last = max(reached, body.line_at(block.start)), body.line_at(max(block.start, end - 1))
        if _has_text(body, reached, first - 1):
            yield None, reached, first - 1
        yield block.kind, first, last
        reached = max(reached, last + 1)
    yield None, reached, body.last_line


def _has_text(body: Body, first: int, last: int) -> bool:
    return first <= last and bool(body.lines(first, last).strip(" \t\n-*_"))


def _ranges(body: Body, first: int, last: int, breaks: set[int], alone: dict[int, int]) -> Iterator[Lines]:
    line = run_start = first
    while line <= last:
        if line not in alone:
            line += 1
            continue
        yield from _packed(body, run_start, line - 1, breaks, PASSAGE_CHARS)
        yield from _packed(body, line, alone[line], breaks, MAX_WHOLE_CHARS)
        line = run_start = alone[line] + 1
    yield from _packed(body, run_start, last, breaks, PASSAGE_CHARS)


def _packed(body: Body, first: int, last: int, breaks: set[int], whole_up_to: int) -> Iterator[Lines]:
    """Fill passages with whole items where they fit, and with lines where they do not."""
    if first > last:
        return
    if len(body.lines(first, last)) <= whole_up_to:
        yield first, last
        return
    edges = [first, *(line for line in range(first + 1, last + 1) if line in breaks), last + 1]
    start, size = first, 0
    for unit_start, unit_end in pairwise(edges):
        unit = body.lines(unit_start, unit_end - 1)
        parts = [unit] if len(unit) <= PASSAGE_CHARS else unit.split("\n")
        for line, part in enumerate(parts, unit_start):
            if size and size + len(part) > PASSAGE_CHARS:
                yield start, line - 1
                start, size = line, 0
            size += len(part) + 1
    yield start, last


def _trimmed(body: Body, ranges: Iterator[Lines]) -> Iterator[Lines]:
    """Without blank lines at either end; in a quote those hold a `>`."""
    for first, last in ranges:
        while first <= last and not body.lines(first, first).strip(" \t>"):
            first += 1
        while first < last and not body.lines(last, last).strip(" \t>"):
            last -= 1
        if first <= last:
            yield first, last


def _texts(body: Body, first: int, last: int) -> Iterator[tuple[str, int, int]]:
    """The lines' text and its span, in pieces if it is one overlong line."""
    start, end = body.span_of_lines(first, last)
    text = body.slice(start, end)
    if len(text) <= MAX_WHOLE_CHARS:
        yield text, start, end
        return
    for piece in _pieces(text):
        end = start + len(piece.encode())
        if piece.strip():
            yield piece.strip(), start, end
        start = end


def _pieces(line: str) -> Iterator[str]:
    position = 0
    while len(line) - position > PASSAGE_CHARS:
        window = position + PASSAGE_CHARS // 2, position + PASSAGE_CHARS
        boundary = _UP_TO_SENTENCE_END.match(line, *window) or _UP_TO_WORD_END.match(
            line, position, window[1]
        )
        end = boundary.end() if boundary else window[1]
        yield line[position:end]
        position = end
    yield line[position:]
