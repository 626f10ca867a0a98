"""Headings, the lines under each, and finding one by name."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from scrubjay.notes.errors import NoteError
from scrubjay.notes.outline import Block, Outline
from scrubjay.notes.paths import fold

# Every passage under a heading carries its title, so a whole paragraph underlined by accident is cut.
MAX_TITLE_CHARS = 200
_MAX_LISTED = 50
_ATX_OPENING = re.compile(r"(#{1,6})(?:\s+|\Z)")
_ATX_CLOSING = re.compile(r"(?<=\s)#+\Z")


@dataclass
class Section:
    """The heading is on the lines from `start_line` to before `body_line`."""

    level: int
    typed: str
    title: str
    parents: tuple["Section", ...]
    start_line: int
    body_line: int
    # The last line before any other heading, and the last line with the subsections included.
    own_end_line: int
    end_line: int

    @property
    def path(self) -> tuple[str, ...]:
        return tuple(section.title[:MAX_TITLE_CHARS] for section in (*self.parents, self) if section.title)


def sections_of(outline: Outline) -> list[Section]:
    """A heading inside a quote or a list starts no section."""
    sections: list[Section] = []
    open_sections: list[Section] = []
    for block in outline.blocks:
        if not block.level:
            continue
        section = _section(outline, block)
        if sections:
            sections[-1].own_end_line = section.start_line - 1
        while open_sections and open_sections[-1].level >= section.level:
            open_sections.pop().end_line = section.start_line - 1
        section.parents = tuple(open_sections)
        open_sections.append(section)
        sections.append(section)
    return sections


def find_section(outline: Outline, name: str) -> Section:
    """`name` is a heading with or without its #'s, or `Parent > Child`, or `Parent#Child`."""
    sections = sections_of(outline)
    readings = [[name], name.split(" > "), name.split(">")]
    if not split_heading(name)[0]:
        readings.append(name.strip().lstrip("#").split("#"))
    for key in (str, fold):
        for steps in readings:
            wanted = [split_heading(step) for step in steps]
            found = [section for section in sections if _is_at(section, wanted, key)]
            if len(found) == 1:
                return found[0]
            if found:
                raise NoteError(
                    f"{len(found)} headings match {name[:200]!r}: {_listing(found)}. Name one as "
                    "'Parent > Child', or go by its lines or its text."
                )
    choices = (
        f"Use one of: {_listing(sections)}." if sections else "The note has none; leave out the section."
    )
    raise NoteError(f"No heading matches {name[:200]!r}. {choices}")


def split_heading(line: str) -> tuple[int, str]:
    """The level (0 without #'s) and the text."""
    line = line.strip()
    opening = _ATX_OPENING.match(line)
    if not opening:
        return 0, line
    return len(opening[1]), _ATX_CLOSING.sub("", line[opening.end() :]).rstrip()


def _section(outline: Outline, block: Block) -> Section:
    body = outline.body
    first, last = body.line_at(block.start), body.line_at(block.end - 1)
    if first == last:
        typed = split_heading(body.lines(first, last))[1]
    else:
        typed = " ".join(body.lines(first, last - 1).split())
    title = outline.plain.between(block.start, block.end, link_targets=False).replace("\n", " ")
    return Section(block.level, typed, title, (), first, last + 1, body.last_line, body.last_line)


def _is_at(section: Section, wanted: list[tuple[int, str]], key: Callable[[str], str]) -> bool:
    def is_named(candidate: Section, level: int, text: str) -> bool:
        return level in (0, candidate.level) and key(text) in (key(candidate.typed), key(candidate.title))

    if len(wanted) > len(section.parents) + 1 or not is_named(section, *wanted[-1]):
        return False
    # One iterator for all steps keeps them in order while letting levels be skipped.
    parents = iter(section.parents)
    return all(any(is_named(parent, *step) for parent in parents) for step in wanted[:-1])


def _listing(sections: list[Section]) -> str:
    def described(section: Section) -> str:
        place = f", under {section.parents[-1].title[:MAX_TITLE_CHARS]}" if section.parents else ""
        return f"'{'#' * section.level} {section.typed[:MAX_TITLE_CHARS]}' (line {section.start_line}{place})"

    more = f" and {len(sections) - _MAX_LISTED:,} more" if len(sections) > _MAX_LISTED else ""
    return ", ".join(map(described, sections[:_MAX_LISTED])) + more
