"""The tool that finds passages."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar, Literal

from pydantic import Field

from scrubjay.api.base import NoteKeys, Operation, Page, Paged, Warned


class Search(Paged):
    synonyms: ClassVar[Mapping[str, str]] = {
        "q": "query",
        "text": "query",
        "pattern": "query",
        "search_type": "mode",
    }

    query: str = Field(description="A question or some keywords.")
    mode: Literal["hybrid", "text", "semantic"] = "hybrid"
    items: Literal["notes", "passages"] = Field(
        "notes", description="notes: each once, with its best passage."
    )


class Hit(NoteKeys):
    score: float
    section: str
    start_line: int
    end_line: int
    text: str
    citation: str

    def as_text(self) -> str:
        return f"{self.citation}{f' ({self.section})' if self.section else ''}\n{self.text}"


class Hits(Page, Warned):
    results: list[Hit]
    fresh: bool = Field(description="False while changes are not yet searchable.")

    def as_text(self) -> str:
        hits = "\n\n".join(f"{rank}. {hit.as_text()}" for rank, hit in enumerate(self.results, 1))
        return self.with_warnings([hits or "No results.", *self.more()])


SEARCH = Operation(
    "search",
    Search,
    Hits,
    "Find passages by keyword and meaning. Each comes with a citation of its lines, which bm_read takes. "
    'Example: {"query": "why did we choose Redis"}',
    read_only=True,
)
