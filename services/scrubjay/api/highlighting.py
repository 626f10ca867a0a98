"""A search for showing to a person."""

from __future__ import annotations

from pydantic import Field

from scrubjay.api.base import Operation, Reply
from scrubjay.api.search import Hit, Hits, Search


class Span(Reply):
    """In code points. The end is not part of it."""

    start: int
    end: int


class HighlightedHit(Hit):
    title_spans: list[Span] = []
    excerpt_spans: list[Span] = []
    score_parts: dict[str, float] = Field(default={}, description="With explain: what each signal adds.")


class HighlightedHits(Hits):
    results: list[HighlightedHit]  # type: ignore[assignment]


HIGHLIGHT = Operation(
    "highlight",
    Search,
    HighlightedHits,
    "Search, and say where the query's words stand in each title and excerpt.",
    read_only=True,
)
