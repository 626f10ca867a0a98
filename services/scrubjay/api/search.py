"""The tool that finds passages."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from scrubjay.api.base import (
    Identifier,
    InProject,
    JsonObject,
    Name,
    Names,
    NoteKeys,
    Operation,
    OptionalText,
    Page,
    Paged,
    Reply,
    Warned,
)
from scrubjay.api.marks import Marked
from scrubjay.api.since import SINCE

FILTERS = (
    'On frontmatter, and on a fact\'s source and trust: {"status": "open", "rows": {"$gte": 9}}. '
    "Also $gt $lt $lte $between $in $contains $exists $ne $or."
)
# In bytes, which follow a text's tokens in every script as characters do not.
_LONGEST_SECTION = 60
_DOUBTS = {
    "low": "Closest matches; none has every word (confidence: low).",
    "none": "Nothing here seems to answer it (confidence: none). The closest are:",
}


class Filtered(InProject):
    """Where to look, and what to leave out."""

    synonyms: ClassVar[Mapping[str, str]] = {
        "q": "query",
        "text": "query",
        "pattern": "query",
        "search_type": "mode",
    }

    query: str = ""
    projects: Names | None = None
    all_projects: bool = False
    filters: JsonObject | None = None
    note_types: Names | None = None
    tags: Names | None = None
    categories: Names | None = None
    since: Name | None = None
    path: Name | None = None
    identifier: Identifier | None = None
    valid_at: Name | None = None
    valid_overlaps: Name | None = None
    time_kind: Literal["effective", "valid", "occurred", "due", "mentioned"] | None = None

    @model_validator(mode="after")
    def _has_one_scope(self) -> Self:
        if bool(self.project) + bool(self.projects) + self.all_projects > 1:
            raise ValueError("give one of project, projects and all_projects")
        if self.valid_at and self.valid_overlaps:
            raise ValueError("give valid_at or valid_overlaps, not both")
        return self


class Search(Paged, Filtered):
    query: str = Field(
        default="",
        description='A question, or words with "phrase", prefix*, AND, OR, NOT, tag:x. Empty lists notes.',
    )
    mode: Literal["hybrid", "text", "semantic", "title", "permalink"] = "hybrid"
    items: Literal["notes", "passages", "observations", "relations", "tasks"] = Field(
        default="notes", description="notes: each once, with its best passage."
    )
    filters: JsonObject | None = Field(default=None, description=FILTERS)
    tags: Names | None = Field(default=None, description="Has all of these.")
    categories: Names | None = Field(default=None, description="Only observations in one of these.")
    since: Name | None = Field(default=None, description=SINCE)
    path: Name | None = Field(default=None, description="Only this folder.")
    identifier: Identifier | None = Field(default=None, description="Only this note.")
    valid_at: Name | None = Field(
        default=None, description="Only dated facts and notes that held on this day or month."
    )
    valid_overlaps: Name | None = Field(default=None, description="Or in a range: [2026-03-01,2026-04-01)")
    lines: Annotated[int, Field(ge=0, le=50)] | None = Field(
        default=None, description="Return matching lines, with this many around each."
    )
    max_matches: int = Field(default=10, ge=1, le=100, description="With lines: the most for each note.")
    compact: bool = Field(default=False, description="Citations without text.")
    min_similarity: Annotated[float, Field(ge=0, le=1)] | None = None
    strict: bool = Field(default=False, description="Only results that hold every word.")
    explain: bool = False

    @model_validator(mode="after")
    def _is_one_request(self) -> Self:
        if self.lines is not None and self.items not in ("notes", "passages"):
            raise ValueError(f"lines returns lines, not {self.items}; leave one of them out")
        if self.categories and self.items in ("relations", "tasks"):
            raise ValueError(f"only observations have categories, and {self.items} do not")
        return self


class Hit(Marked, NoteKeys):
    """The fields after `citation` are there only for their kind of item or project, or with `explain`."""

    score: float
    section: str
    start_line: int
    end_line: int
    text: str
    excerpt: str = Field(description="The part of the text that matches best, without markup.")
    citation: str
    images: list[str] = Field(default=[], description="Paths of the images that it is about, for bm_read.")
    stale: bool | None = Field(
        default=None, description="In a read-only folder: whether the file has changed since it was indexed."
    )
    category: str | None = None
    tags: list[str] | None = None
    context: OptionalText = None
    type: str | None = None
    target: str | None = None
    resolved: OptionalText = None
    status: str | None = None
    done: bool | None = None
    via: Literal["match", "neighbour", "link"] | None = Field(
        default=None, description="Why it was recalled."
    )
    signals: dict[str, float] = {}

    def short_section(self) -> str:
        ending = self.section.encode()[-_LONGEST_SECTION:].decode(errors="ignore")
        return ending if ending == self.section else f"…{ending}"

    def images_as_text(self) -> str:
        return "; ".join(f"image: {path}" for path in self.images)

    def as_text(self, with_project: bool = False) -> str:
        section = self.short_section()
        source = f"{self.project}: {self.citation}" if with_project else self.citation
        source += f" ({section})" if section else ""
        source += " [stale: the file has changed since it was indexed]" if self.stale else ""
        source += self.marks_as_text()
        signals = ", ".join(f"{name} {value:.2f}" for name, value in sorted(self.signals.items()) if value)
        lines = [source, self.excerpt, self.images_as_text(), signals and f"score {self.score}: {signals}"]
        return "\n".join(filter(None, lines))


class Scored(Reply):
    name: str
    score: float


class SearchStage(Reply):
    name: str
    count: int
    milliseconds: float
    best: list[Scored] = Field(description="Passages with their scores, or words with their counts.")

    def lines(self) -> list[str]:
        return [
            f"{self.name}: {self.count} in {self.milliseconds} ms",
            *(f"  {each.score:g}  {each.name}" for each in self.best),
        ]


class Hits(Page, Warned):
    results: list[Hit]
    fresh: bool = Field(description="False while changes are not yet searchable.")
    confidence: Literal["high", "low", "none"] = Field(
        description="Whether the best result answers the query."
    )
    explain: list[SearchStage] = []
    projects_searched: int = 1

    def as_text(self) -> str:
        hits = "\n\n".join(
            f"{rank}. {hit.as_text(self.projects_searched > 1)}" for rank, hit in enumerate(self.results, 1)
        )
        doubt = [_DOUBTS[self.confidence]] if hits and self.confidence in _DOUBTS else []
        stages = [line for stage in self.explain for line in stage.lines()]
        return self.with_warnings(
            [*doubt, hits or "No results.", *self.more(), *([""] if stages else []), *stages]
        )


SEARCH = Operation(
    "search",
    Search,
    Hits,
    "Find passages by keyword and meaning. Each has a citation of its lines, which bm_read takes. "
    'Example: {"query": "why did we choose Redis", "tags": ["db"]}',
    read_only=True,
)
