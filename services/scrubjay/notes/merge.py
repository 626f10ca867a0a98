"""Three-way merge by lines, on bytes, so that encodings and line endings pass through."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from typing import NamedTuple

LARGEST_MERGE_BYTES = 10 * 1024 * 1024
# Comparing is quadratic at worst. A longer stretch of changed lines counts as one edit.
_MOST_LINES_COMPARED = 5000
_ENDING = re.compile(rb"\r?\n")


class _Edit(NamedTuple):
    """Lines `start` up to `end` of the base become `lines`."""

    start: int
    end: int
    lines: list[bytes]


def merge(base: bytes, local: bytes, remote: bytes, *, prose: bool, local_wins: bool = False) -> bytes | None:
    """Both sides' changes together, or None if they clash.

    In `prose`, what both sides added at one spot is kept, the remote's first. In data or code
    the order could matter, so there it is a clash. With `local_wins`, only those of the
    remote's edits are kept that clash with no local one.
    """
    if local in (base, remote):
        return remote
    if remote == base:
        return local
    if any(b"\0" in text for text in (base, local, remote)):
        return None

    base, local, remote = _with_new_endings(base, local, remote)
    newline = b"\r\n" if b"\r\n" in (base or local) else b"\n"
    old, ours, theirs = (_lines(text, newline) for text in (base, local, remote))
    our_edits, their_edits = line_edits(old, ours), line_edits(old, theirs)
    if local_wins:
        their_edits = [
            edit for edit in their_edits if not any(_clash(edit, own, old, prose) for own in our_edits)
        ]
    edits: list[_Edit] = []
    for edit in sorted(their_edits + our_edits, key=lambda edit: edit[:2]):
        if edits and edit[:2] == edits[-1][:2]:
            lines = _combine(edits[-1], edit, old, prose)
            if lines is None:
                return None
            edits[-1] = edit._replace(lines=lines)
        elif edits and edit.start < edits[-1].end:
            return None
        else:
            edits.append(edit)

    for edit in reversed(edits):
        old[edit.start : edit.end] = edit.lines
    was_open, ours_open, theirs_open = (_is_open(text) for text in (base, local, remote))
    stays_open = theirs_open if ours_open == was_open else ours_open
    return b"".join(old).removesuffix(newline) if stays_open else b"".join(old)


def _with_new_endings(base: bytes, *sides: bytes) -> list[bytes]:
    """An editor that saved every line with another ending made one change, not one to each line."""
    before = set(_ENDING.findall(base))
    for side in sides:
        if before and len(endings := set(_ENDING.findall(side))) == 1 and endings != before:
            [ending] = endings
            return [_ENDING.sub(ending, text) for text in (base, *sides)]
    return [base, *sides]


def _is_open(text: bytes) -> bool:
    return bool(text) and not text.endswith((b"\n", b"\r"))


def _lines(text: bytes, newline: bytes) -> list[bytes]:
    # Closing the last line keeps an append from looking like a change to it.
    return (text + newline if _is_open(text) else text).splitlines(keepends=True)


def _shared_start(first: list[bytes], second: list[bytes]) -> int:
    differing = (at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))


def line_edits(old: list[bytes], new: list[bytes]) -> list[_Edit]:
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if max(len(old), len(new)) > _MOST_LINES_COMPARED:
        return [_Edit(head, head + len(old), new)]
    return [
        _Edit(head + start, head + end, new[new_start:new_end])
        for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes()
        if kind != "equal"
    ]


def _clash(theirs: _Edit, ours: _Edit, old: list[bytes], prose: bool) -> bool:
    if theirs[:2] == ours[:2]:
        return _combine(theirs, ours, old, prose) is None
    return theirs.start < ours.end and ours.start < theirs.end


def _combine(theirs: _Edit, ours: _Edit, old: list[bytes], prose: bool) -> list[bytes] | None:
    """What to put where both sides edited the same lines."""
    if theirs.lines == ours.lines:
        return ours.lines
    if ours.start != ours.end or not prose:
        return None
    shorter, longer = sorted((theirs.lines, ours.lines), key=len)
    if longer[: len(shorter)] == shorter:
        return longer
    # Keeping both must not push frontmatter down the note, or give a property two values.
    if ours.start == 0 and _is_fence(ours.lines[0]):
        return None
    fences = [_is_fence(line) for line in old[: ours.start]]
    if fences[:1] == [True] and sum(fences) == 1 and _keys(theirs.lines) & _keys(ours.lines):
        return None
    return theirs.lines + ours.lines


def _is_fence(line: bytes) -> bool:
    return line.strip().removeprefix(b"\xef\xbb\xbf") == b"---"


def _keys(lines: list[bytes]) -> set[bytes]:
    return {line.partition(b":")[0] for line in lines if b":" in line and line[:1].isalnum()}
