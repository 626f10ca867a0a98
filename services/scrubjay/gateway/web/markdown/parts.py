"""Cuts a long text into parts that a browser shows at once, and finds the part that holds a place."""

from __future__ import annotations

import re
from typing import NamedTuple

from scrubjay.gateway.web.markdown.links import heading_id
from scrubjay.notes.lines import LINE_END, storable
from scrubjay.notes.sections import split_heading

PART_CHARACTERS = 150_000
_PART_LINES = 3000
_FENCE = re.compile(r" {0,3}(`{3,}+(?!.*`)|~{3,})")
_CITED = re.compile(r"L(\d{1,9})(?:-L?\d+)?")


class Part(NamedTuple):
    first: int
    lines: list[str]
    # The fence of a code block that began in an earlier part.
    fence: str = ""

    @property
    def last(self) -> int:
        return self.first + len(self.lines) - 1


def parts_of(text: str, first_line: int = 1) -> list[Part]:
    """A part ends at a blank line outside code or, at twice the size, at any line."""
    lines = LINE_END.split(storable(text))
    parts, size, fence = [Part(first_line, [])], 0, ""
    for line in lines if lines[-1] else lines[:-1]:
        part = parts[-1]
        fullness = max(size / PART_CHARACTERS, len(part.lines) / _PART_LINES)
        if fullness >= 2 or (fullness >= 1 and not fence and not part.lines[-1].strip()):
            parts.append(Part(part.last + 1, [], fence))
            size = 0
        parts[-1].lines.append(line)
        size += len(line) + 1
        if found := _FENCE.match(line):
            fence = found[1] if not fence else "" if line.strip().startswith(fence) else fence
    return parts


def part_at(parts: list[Part], place: str) -> int:
    """`place` is what follows the # of a note's address."""
    if cited := _CITED.fullmatch(place):
        return sum(part.first <= int(cited[1]) for part in parts[1:])

    def is_there(line: str) -> bool:
        if place.startswith("^"):
            return line.rstrip().endswith(place)
        return line.startswith("#") and heading_id(split_heading(line)[1]) == place

    return next((index for index, part in enumerate(parts) if place and any(map(is_there, part.lines))), 0)
