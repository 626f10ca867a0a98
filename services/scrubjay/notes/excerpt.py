"""Part of a note, by section, lines or token budget."""

from bisect import bisect_right
from dataclasses import dataclass

from scrubjay.notes.errors import NoteError
from scrubjay.notes.head import Head
from scrubjay.notes.lines import line_offsets
from scrubjay.notes.outline import Outline
from scrubjay.notes.sections import find_section
from scrubjay.notes.tokens import fitting_length


@dataclass(frozen=True)
class Excerpt:
    """`content` is the exact text, line endings included. With no lines, `end_line` is `start_line - 1`."""

    content: str
    start_line: int
    end_line: int
    total_lines: int
    truncated: bool


def excerpt(
    text: str,
    head: Head,
    *,
    section: str | None = None,
    start_line: int | None = None,
    end_line: int | None = None,
    max_tokens: int | None = None,
    include_frontmatter: bool = True,
) -> Excerpt:
    """Line numbers count the whole file, with a section too. `truncated` means that `max_tokens` cut it."""
    offsets = line_offsets(text)
    total = len(offsets) - 1
    first, last, scope = 1, total, "note"
    if section is not None:
        found = find_section(Outline(text, head), section)
        first, last, scope = found.start_line, found.end_line, "section"
    if start_line is not None:
        if not first <= start_line <= max(first, last):
            raise _out_of_range("start_line", start_line, scope, first, last)
        first = start_line
    if end_line is not None:
        if end_line < first:
            raise _out_of_range("end_line", end_line, scope, first, last)
        last = min(last, end_line)
    if not include_frontmatter:
        first = max(first, head.body_line)
        last = max(last, first - 1)

    start, end = offsets[first - 1], offsets[last]
    if max_tokens is not None:
        if max_tokens < 1:
            raise NoteError(f"max_tokens is {max_tokens}. Give 1 or more, or leave it out.")
        cut = start + fitting_length(text[start:end], max_tokens)
        if cut < end:
            whole = bisect_right(offsets, cut) - 1
            content = text[start : offsets[whole] if whole >= first else cut]
            return Excerpt(content, first, max(first, whole), total, truncated=True)
    return Excerpt(text[start:end], first, last, total, truncated=False)


def _out_of_range(name: str, line: int, scope: str, first: int, last: int) -> NoteError:
    return NoteError(f"{name} {line} is out of range for this {scope}. Give {first} to {max(first, last)}.")
