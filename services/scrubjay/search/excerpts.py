"""The part of a passage, or the lines of a note, that a query's words stand in."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

import regex

from scrubjay.notes.tokens import estimate_tokens
from scrubjay.search.tokens import haystack
from scrubjay.search.words import Word

# Ten of these, with their citations, stay under 1,500 tokens.
_EXCERPT_TOKENS = 72
# A clause, or else some words, or else some characters. None is over the budget by itself.
_PIECE = regex.compile(r".{1,60}?(?:[.!?;:,](?=\s)|[\n。！？，、]|$)|.{1,60}(?=\s)|.{1,40}", regex.S)


def excerpt(plain: str, words: Sequence[Word]) -> str:
    """The stretch within the budget that holds the most of the words; of equal ones, the first."""
    if estimate_tokens(plain) <= _EXCERPT_TOKENS:
        return " ".join(plain.split())
    pieces = _PIECE.findall(plain)
    tokens = [haystack(piece).rstrip() for piece in pieces]
    spent = [0, *accumulate(map(estimate_tokens, pieces))]

    def end_from(start: int) -> int:
        return bisect_right(spent, spent[start] + _EXCERPT_TOKENS) - 1

    def words_from(start: int) -> int:
        # Joined, because a phrase may run on into the next piece.
        stretch = "".join(tokens[start : end_from(start)]) + " "
        return sum(word.needle in stretch for word in words)

    openings = [f" {word.terms[0].text}" for word in words]
    starts = [index for index, piece in enumerate(tokens) if any(each in piece for each in openings)]
    start = max([0, *starts], key=words_from)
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
