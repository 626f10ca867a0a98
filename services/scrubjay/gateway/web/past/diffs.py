"""Turns a unified diff into rows to read, with the words that changed marked."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby

import regex

from scrubjay.notes.lines import LINE_END

_HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)")
# A character of a script without spaces is a word by itself.
_WORD = regex.compile(r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]+|\s+|\X", regex.V1)
_KINDS = {" ": "same", "-": "removed", "+": "added"}
# Comparing is quadratic: this many pairs of words for one diff, after which lines go unmarked.
_MOST_PAIRS = 2_000_000
# Below this share of words in common, marks would be confetti.
_LEAST_ALIKE = 0.35


@dataclass
class Row:
    # same, removed, added, or gap.
    kind: str
    number: int
    # Each with whether it changed.
    pieces: list[tuple[str, bool]]


def rows_of(diff: str) -> list[Row]:
    rows, budget = list(_unmarked(diff)), _MOST_PAIRS
    for _, group in groupby(rows, lambda row: row.kind in ("removed", "added")):
        block = list(group)
        removed, added = ([row for row in block if row.kind == kind] for kind in ("removed", "added"))
        line_for_line = [([old], [new]) for old, new in zip(removed, added, strict=False)]
        for old, new in line_for_line if len(removed) == len(added) else [(removed, added)]:
            budget -= _mark(old, new, budget) if old and new else 0
    return rows


def _unmarked(diff: str) -> Iterator[Row]:
    old = new = 0
    for line in LINE_END.split(diff)[2:]:
        if hunk := _HUNK.match(line):
            if old or new:
                yield Row("gap", 0, [])
            old, new = int(hunk[1]), int(hunk[2])
        elif kind := _KINDS.get(line[:1]):
            yield Row(kind, old if kind == "removed" else new, [(line[1:], False)])
            old, new = old + (kind != "added"), new + (kind != "removed")


def _mark(removed: list[Row], added: list[Row], budget: int) -> int:
    """Returns the pairs of words that it spent."""
    sides = [[_WORD.findall(row.pieces[0][0]) for row in rows] for rows in (removed, added)]
    old, new = ([word for line in side for word in line if not word.isspace()] for side in sides)
    if len(old) * len(new) > budget:
        return 0
    matcher = SequenceMatcher(None, old, new, autojunk=len(old) + len(new) > 600)
    if matcher.ratio() >= _LEAST_ALIKE:
        for which, (rows, side) in enumerate(zip((removed, added), sides, strict=True)):
            kept = {
                block[which] + step for block in matcher.get_matching_blocks() for step in range(block.size)
            }
            changed = (index not in kept for index in range(max(len(old), len(new))))
            for row, words in zip(rows, side, strict=True):
                row.pieces = _joined(words, [not word.isspace() and next(changed) for word in words])
    return len(old) * len(new)


def _joined(words: list[str], changed: list[bool]) -> list[tuple[str, bool]]:
    """A space between two changed words is marked with them."""
    for index in range(1, len(words) - 1):
        changed[index] |= words[index].isspace() and changed[index - 1] and changed[index + 1]
    runs = groupby(zip(words, changed, strict=True), lambda each: each[1])
    return [("".join(word for word, _ in run), is_changed) for is_changed, run in runs]
