"""The part of a passage, or the lines of a note, that a query's words stand in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate

import regex

from scrubjay.notes.tokens import estimate_tokens
from scrubjay.search.words import Word, haystack

# Ten of these, with their citations, stay under 1,500 tokens.
_EXCERPT_TOKENS = 72
_PIECE = regex.compile(r"[^.!?;:,\n。！？，、]{1,80}(?:[.!?;:,\n。！？，、]+|(?=\s)|$)|.{1,40}", regex.S)


def excerpt(plain: str, words: Sequence[Word]) -> str:
    """The stretch within the budget that holds the most of the words; of equal ones, the first."""
    if estimate_tokens(plain) <= _EXCERPT_TOKENS:
        return " ".join(plain.split())
    pieces = _PIECE.findall(plain)
    held = [{word for word in words if word.needle in tokens} for tokens in map(haystack, pieces)]
    costs = [estimate_tokens(piece) for piece in pieces]

    def end_from(start: int) -> int:
        return start + max(1, sum(total <= _EXCERPT_TOKENS for total in accumulate(costs[start:])))

    starts = [0, *(index for index, found in enumerate(held) if found)]
    start = max(starts, key=lambda start: len(set[Word]().union(*held[start : end_from(start)])))
    text = " ".join("".join(pieces[start : end_from(start)]).split())
    return f"{'… ' if start else ''}{text}{' …' if end_from(start) < len(pieces) else ''}"


def matching_lines(
    lines: Sequence[str], words: Sequence[Word], around: int, most: int, needs_all: bool
) -> Iterator[tuple[int, int]]:
    """The first and last line of each stretch around the best `most` matches. Touching ones are joined."""
    counts = {
        number: sum(word.needle in tokens for word in words)
        for number, tokens in enumerate(map(haystack, lines), 1)
    }
    matches = [
        number for number, count in counts.items() if count >= (max(1, len(words)) if needs_all else 1)
    ]
    stretch: tuple[int, int] | None = None
    for number in sorted(sorted(matches, key=lambda number: -counts[number])[:most]):
        first, last = max(1, number - around), min(len(lines), number + around)
        if stretch and first > stretch[1] + 1:
            yield stretch
            stretch = None
        stretch = (stretch[0] if stretch else first, last)
    if stretch:
        yield stretch
