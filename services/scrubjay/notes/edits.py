"""Edits to a note's text. Each changes only the bytes it names, and writes in the file's own line ending."""

import re

from scrubjay.notes.errors import NoteError
from scrubjay.notes.frontmatter import read_frontmatter
from scrubjay.notes.head import read_head
from scrubjay.notes.lines import LINE_END, after_bom, line_offsets, newline_of, with_newline
from scrubjay.notes.outline import Outline
from scrubjay.notes.seams import join, terminated
from scrubjay.notes.sections import Section, find_section, split_heading

_ANY_LINE_END = r"(?:\r\n|\r(?!\n)|\n)"
_LEADING_BLANK_LINES = re.compile(r"(?:[ \t]*(?:\r\n?|\n))*+")


def append(text: str, content: str, section: str | None = None) -> str:
    """In a section, text goes before the subsections, and a new heading after them."""
    if section is None:
        return _insert(text, len(text), content)
    found, offsets = _locate(text, section)
    starts_with_heading = split_heading(_first_line(content)[0])[0] > 0
    end = offsets[found.end_line if starts_with_heading else found.own_end_line]
    return _insert(text, _before_blank_lines(text, offsets[found.body_line - 1], end), content)


def prepend(text: str, content: str, section: str | None = None) -> str:
    """Below the frontmatter, or before the section's first line of text."""
    if section is None:
        return _insert(text, _body_offset(text), content)
    found, offsets = _locate(text, section)
    start, _ = _filled_span(text, offsets[found.body_line - 1], offsets[found.own_end_line])
    return _insert(text, start, content)


def insert_before_section(text: str, section: str, content: str) -> str:
    found, offsets = _locate(text, section)
    return _insert(text, max(offsets[found.start_line - 1], after_bom(text)), content)


def insert_after_section(text: str, section: str, content: str) -> str:
    """Directly under the heading."""
    found, offsets = _locate(text, section)
    return _insert(text, offsets[found.body_line - 1], content)


def replace_section(text: str, section: str, content: str, replace_subsections: bool) -> str:
    """The heading stays, and so do the blank lines around the old text."""
    found, offsets = _locate(text, section)
    first_line, rest = _first_line(content)
    level, heading = split_heading(first_line)
    if level == found.level and heading in (found.typed, found.title):
        content = rest
    last = found.end_line if replace_subsections else found.own_end_line
    start, end = _filled_span(text, offsets[found.body_line - 1], offsets[last])
    return _replace(text, start, end, content[slice(*_filled_span(content, 0, len(content)))])


def find_replace(text: str, find: str, replacement: str, expected: int) -> str:
    """Both strings are literal, except that a line ending in `find` matches any line ending."""
    if not find:
        raise NoteError("The text to find is empty. Give the exact text to replace.")
    if expected < 1:
        raise NoteError(f"expected_replacements is {expected}. Give 1 or more.")
    lines = LINE_END.split(find)
    parts = text.split(find) if len(lines) == 1 else re.split(_ANY_LINE_END.join(map(re.escape, lines)), text)
    count = len(parts) - 1
    if count != expected:
        next_step = (
            f"Give more of the surrounding text, or set expected_replacements to {count}."
            if count
            else "Read the note again and copy the text exactly."
        )
        raise NoteError(f"Found {count} matches of {find[:80]!r}, but expected {expected}. {next_step}")
    return with_newline(replacement, newline_of(text)).join(parts)


def _locate(text: str, section: str) -> tuple[Section, list[int]]:
    return find_section(Outline(text, read_head("note.md", text)), section), line_offsets(text)


def _body_offset(text: str) -> int:
    """A block that does not parse counts too: text above it would stop it from ever being frontmatter."""
    block = read_frontmatter(text)
    return block.body_offset if block else after_bom(text)


def _insert(text: str, offset: int, content: str) -> str:
    if not content:
        raise NoteError("The content is empty. Give the text to add.")
    return _replace(text, offset, offset, content)


def _replace(text: str, start: int, end: int, content: str) -> str:
    if start == end and not content:
        return text
    newline = newline_of(text)
    top = min(_body_offset(text), start)
    above_body = text[:top] if top == after_bom(text) else terminated(text[:top], newline)
    return above_body + join(text[top:start], content, text[end:], newline)


def _first_line(content: str) -> tuple[str, str]:
    """The first line that is not blank, and what follows it."""
    first, *rest = LINE_END.split(content.lstrip(), maxsplit=1)
    return first, "".join(rest)


def _filled_span(text: str, start: int, end: int) -> tuple[int, int]:
    """The span without the blank lines at its ends; empty, at `start`, if there is nothing else."""
    end = _before_blank_lines(text, start, end)
    blank = _LEADING_BLANK_LINES.match(text, start, end)
    return (blank.end() if blank else start), end


def _before_blank_lines(text: str, start: int, end: int) -> int:
    filled = len(text[start:end].rstrip(" \t\r\n"))
    if not filled:
        return start
    line_end = LINE_END.search(text, start + filled, end)
    return line_end.end() if line_end else end
