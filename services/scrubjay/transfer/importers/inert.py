"""Someone's words as Markdown that reads the same, but makes no observation, task or link."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from scrubjay.notes.body_links import body_links
from scrubjay.notes.head import Head
from scrubjay.notes.lines import storable, with_newline
from scrubjay.notes.observations import read_observation
from scrubjay.notes.outline import Item, Outline

_NO_HEAD = Head("", "note")
_MAY_BE_LIVE = re.compile(r"[\[#<]|```|~~~")
_TASK_BOX = re.compile(rb"\[[ -~]\][ \t]")
_TAG = re.compile(rb"#(?=[^\s#])")
# A time qualifier, an inline field, a block id and a directive would each be cut from the text.
_CUT_FROM_OBSERVATION = re.compile(
    r"\A(?=@)|(?<!\S)(?=\[[^\[\]:]+::|\([^():]+:: |\^[A-Za-z0-9-]+\Z|#bm:links_to)"
)
_FOLLOWER = "\n\n### next"
# An escape can uncover a link that another one hid.
_ROUNDS = 5

Insertions = Iterator[tuple[int, bytes]]


def inert(text: str) -> str:
    """Code and web links stay as typed. Headings go below level 2, and nothing is left open at the end."""
    text = with_newline(storable(text), "\n").strip("\n").rstrip()
    if not _MAY_BE_LIVE.search(text):
        return text
    return _escaped(text, _in_prose) or fenced(text)


def observation(text: str) -> str:
    """Exactly one observation, which holds all of the text."""
    words = " ".join(text.split())
    line = "- [note] " + _CUT_FROM_OBSERVATION.sub(r"\\", words)
    if "[" not in words:
        return line
    return _escaped(line, _in_links) or "- [note] " + re.sub(r"[\\\[\]^@:]", r"\\\g<0>", words)


def fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text.rstrip()}\n{fence}"


def _escaped(text: str, needed: Callable[[Outline], Insertions]) -> str | None:
    """The note parser itself says what is live. None if the text would swallow what follows it."""
    for _ in range(_ROUNDS):
        outline = Outline(text + _FOLLOWER, _NO_HEAD)
        source, last = text.encode(), outline.blocks[-1]
        if last.kind != "Heading" or last.start < len(source):
            return None
        if not (insertions := sorted(set(needed(outline)))):
            return text
        pieces, reached = [], 0
        for position, mark in insertions:
            pieces += [source[reached:position], mark]
            reached = position
        text = b"".join([*pieces, source[reached:]]).decode()
    return None


def _in_links(outline: Outline) -> Insertions:
    source = outline.body.source
    for link in body_links(outline):
        bracket = source.index(b"[", link.position)
        yield bracket, b"\\"
        if source.startswith(b"[[", bracket):
            yield bracket + 1, b"\\"


def _in_prose(outline: Outline) -> Insertions:
    source = outline.body.source
    yield from _in_links(outline)
    for block in outline.blocks:
        if 0 < block.level < 3 and source.startswith(b"#" * block.level + b" ", block.start):
            yield block.start, b"##"
    for item in outline.items:
        is_observation = read_observation(outline.body, item) is not None
        if is_observation or _TASK_BOX.match(source, item.start, item.end):
            yield from ((position, b"\\") for position in _marks(source, item, is_observation))


def _marks(source: bytes, item: Item, with_tags: bool) -> Iterator[int]:
    """Where the item's opening bracket and its tags stand, outside code and links."""
    positions = [item.start] if source.startswith(b"[", item.start) else []
    for tag in _TAG.finditer(source, item.start, item.end) if with_tags else ():
        before = source[max(item.start, tag.start() - 4) : tag.start()].decode(errors="ignore")[-1:]
        if not before.strip(">").strip():
            positions.append(tag.start())
    return (at for at in positions if not any(start <= at < end for start, end in item.opaque))
