"""Finds where prose names another note without linking to it."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import pyromark

from scrubjay.notes.body import Body
from scrubjay.notes.head import Head
from scrubjay.notes.observations import read_observation
from scrubjay.notes.outline import OPTIONS, Outline
from scrubjay.notes.secrets import mask

_MOST_WORDS = 10
_WORD = re.compile(r"\w+")
_NOT_PROSE = {
    "Heading",
    "CodeBlock",
    "HtmlBlock",
    "BlockQuote",
    "Table",
    "Link",
    "Image",
    "FootnoteDefinition",
}
# Comments, formulas and templates, which the parser takes for text. They may span paragraphs.
_HIDDEN = re.compile(rb"%%.*?(?:%%|\Z)|\$\$.*?(?:\$\$|\Z)|<%.*?(?:%>|\Z)|\{\{.*?(?:\}\}|\Z)", re.DOTALL)
# On such a line, brackets might be read as something else or change a field's value.
_DELICATE = re.compile(r"\$.*\$|<[A-Za-z/!]|::")
_BEFORE = re.compile(r"(?:\A|\s)[(\"“‘*_]*\Z")
_AFTER = re.compile(r"(?:['’]s)?[)\"”’*_.,;:!?]*(?:\s|\Z)")
_MID_SENTENCE = re.compile(r"[\w,] [(\"“‘*_]*\Z")
# `- uses Redis` would become a relation of the type `uses`.
_LIKE_A_RELATION = re.compile(r"""(?:"[^"]*"|'[^']*'|\S+)[ \t]+""")
_GLANCE = 12


@dataclass(frozen=True)
class Mention:
    name: str
    line: int
    # In the file's text.
    start: int
    # False where a link would change what the line is read as, in a fact or a relation. Also for a single
    # word, which may be meant otherwise: German gives every noun a capital.
    can_link: bool


class Names:
    """Finds any number of names in one pass over a text, exactly as spelled, the longest first."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names, self._beginnings = set[str](), set[str]()
        for name in names:
            words = list(_WORD.finditer(name))
            if 0 < len(words) <= _MOST_WORDS and words[0].start() == 0 and words[-1].end() == len(name):
                self._names.add(name)
                self._beginnings.update(name[: word.end()] for word in words)

    def find(self, text: str) -> Iterator[tuple[int, str]]:
        reached = 0
        for first in _WORD.finditer(text):
            if first[0] not in self._beginnings or (start := first.start()) < reached:
                continue
            longest = ""
            for word in _WORD.finditer(text, start):
                if (so_far := text[start : word.end()]) not in self._beginnings:
                    break
                longest = so_far if so_far in self._names else longest
            if longest:
                reached = start + len(longest)
                yield start, longest


def mentions_in(text: str, head: Head, names: Names) -> list[Mention]:
    """One for each name: the first that can be linked, or else the first."""
    outline = Outline(text, head)
    body, item_starts = outline.body, [item.start for item in outline.items]
    found: dict[str, tuple[int, bool]] = {}
    judged: dict[int, bool] = {}
    for start, end in _prose(body):
        prose = body.slice(start, end)
        position, reached = start, 0
        for offset, name in names.find(prose):
            position, reached = position + len(prose[reached:offset].encode()), offset
            if found.get(name, (0, False))[1] or not _stands_free(body, position, name):
                continue
            if (line := body.line_at(position)) not in judged:
                typed = body.lines(line, line)
                judged[line] = not _DELICATE.search(typed) and mask(typed) == typed
            if judged[line]:
                item = bisect_right(item_starts, position) - 1
                can_link = not _WORD.fullmatch(name) and _changes_no_item(outline, item, position)
                if can_link or name not in found:
                    found[name] = position, can_link
    offsets = body.file_offsets(position for position, _ in found.values())
    return [
        Mention(name, body.line_at(position), offsets[position], can_link)
        for name, (position, can_link) in found.items()
    ]


def _prose(body: Body) -> Iterator[tuple[int, int]]:
    hidden = [edge for found in _HIDDEN.finditer(body.source) for edge in found.span()]
    events: Any = pyromark.events_with_range(body.for_parser(), options=OPTIONS, merge_text=True)
    reached = 0
    for event, span in events:
        start, end = span["start"], span["end"]
        if type(event) is str or start < reached:
            continue
        if opened := event.get("Start"):
            reached = (
                end if (opened if type(opened) is str else next(iter(opened))) in _NOT_PROSE else reached
            )
        elif "Text" in event:
            edge = bisect_right(hidden, start)
            if edge % 2 == 0:
                yield start, min([end, *hidden[edge : edge + 1]])


def _stands_free(body: Body, position: int, name: str) -> bool:
    """It is no part of a path, tag or address. One word needs a capital that no sentence start explains."""
    end = position + len(name.encode())
    before = body.source[max(0, position - _GLANCE) : position].decode(errors="ignore")
    after = body.source[end : end + _GLANCE].decode(errors="ignore")
    if not (_BEFORE.search(before) and _AFTER.match(after)):
        return False
    return not _WORD.fullmatch(name) or bool(_MID_SENTENCE.search(before))


def _changes_no_item(outline: Outline, index: int, position: int) -> bool:
    if index < 0 or position >= (item := outline.items[index]).end:
        return True
    first_link = item.first_link.start if item.first_link else position
    leads = (outline.body.slice(item.start, end) for end in (position, first_link))
    return not any(map(_LIKE_A_RELATION.fullmatch, leads)) and not read_observation(outline.body, item)
