"""A document's text. Its headings are Markdown, and name the pages, slides or sheets. The rest is literal."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from scrubjay.notes.body import Body
from scrubjay.notes.formats import Format
from scrubjay.notes.head import Head
from scrubjay.notes.lines import after_bom
from scrubjay.notes.outline import Outline
from scrubjay.notes.passages import MAX_WHOLE_CHARS, PASSAGE_CHARS, Passage, plain_passages
from scrubjay.notes.secrets import mask
from scrubjay.notes.sections import MAX_TITLE_CHARS, sections_of
from scrubjay.notes.tables import Row, csv_rows

# What would be a heading, or would hide the next one: a fence or an HTML block.
_STRUCTURE = re.compile(r"^( {0,3})(?=#{1,6}(?:\s|$)|```|~~~|<[A-Za-z!?/]|(?:=+|-+)[ \t]*$)", re.MULTILINE)
# Less than a link's label escapes, as a secret must keep its shape to be masked. So `_` stays inside a word.
_MARKUP = re.compile(r"[\\`*\[\]<#&~]|(?<![^\W_])_|_(?![^\W_])")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\ufeff\ufffe\ud800-\udfff]")
_BREAKS = re.compile(r"\r\n?|[\x0b\x0c\x85\u2028\u2029]")
# Empty rows add nothing to search, but are quoted.
_MOST_LINES = 100


def literal(text: str) -> str:
    return _STRUCTURE.sub(r"\1\\", _CONTROLS.sub("", _BREAKS.sub("\n", text)))


def part(title: str, text: str) -> str:
    """One page, slide or sheet."""
    heading = _MARKUP.sub(r"\\\g<0>", " ".join(_CONTROLS.sub(" ", title).split()))
    return f"## {heading}\n\n{literal(text).strip(chr(10))}".rstrip() + "\n\n"


def document_passages(format: Format | None, text: str, head: Head) -> list[Passage]:
    head = replace(head, body_offset=after_bom(text))
    if format is Format.CSV:
        with suppress(csv.Error):
            return list(_row_passages(Body(text, head), csv_rows(text)))
    if format is None or format.is_text:
        return plain_passages(Body(text, head))
    return list(_section_passages(Outline(text, head)))


def _section_passages(outline: Outline) -> Iterator[Passage]:
    body, sections = outline.body, sections_of(outline)
    yield from plain_passages(body, (1, sections[0].start_line - 1 if sections else body.last_line))
    for section in sections:
        found = plain_passages(body, (section.body_line, section.own_end_line))
        # A slide may be all title.
        if len(section.title) > MAX_TITLE_CHARS or not (found or section.own_end_line < section.end_line):
            found = plain_passages(body, (section.start_line, section.own_end_line))
        yield from (replace(passage, section=section.path) for passage in found)


def _row_passages(body: Body, rows: list[Row]) -> Iterator[Passage]:
    """They quote the file's own lines, and are searched with their columns' names."""
    for group in _groups(rows):
        first, last = group[0].first_line, group[-1].last_line
        text = body.lines(first, last)
        if len(text) > MAX_WHOLE_CHARS and len(group) == 1:
            yield from plain_passages(body, (first, last))
        else:
            yield Passage((), first, last, text, mask("\n".join(row.text for row in group)))


def _groups(rows: list[Row]) -> Iterator[list[Row]]:
    group, size = list[Row](), 0
    for row in rows:
        if group and (
            size + len(row.text) > PASSAGE_CHARS or row.last_line - group[0].first_line > _MOST_LINES
        ):
            yield group
            group, size = [], 0
        group.append(row)
        size += len(row.text) + 1
    if group:
        yield group
