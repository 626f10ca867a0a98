"""Where a query's words stand in a text, by the very test that matched them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.search.tokens import located_tokens
from scrubjay.search.words import Word


def spans_of(text: str, words: Sequence[Word]) -> list[pb.Span]:
    """In order. Those that touch or overlap are joined."""
    spans: list[pb.Span] = []
    for start, end in sorted(_matches(text, words)):
        if spans and start <= spans[-1].end:
            spans[-1].end = max(spans[-1].end, end)
        else:
            spans.append(pb.Span(start=start, end=end))
    return spans


def _matches(text: str, words: Sequence[Word]) -> Iterator[tuple[int, int]]:
    located = list(located_tokens(text)) if words else []
    haystack = "".join(f" {token}" for token, _, _ in located) + " "
    openings = [0, *accumulate(len(token) + 1 for token, _, _ in located)]
    for word in words:
        at = -1
        while (at := haystack.find(word.needle, at + 1)) >= 0:
            first = bisect_right(openings, at) - 1
            yield located[first][1], located[first + len(word.needle.split()) - 1][2]
