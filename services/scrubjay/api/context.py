"""The tool that follows links."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from pydantic import Field

from scrubjay.api.base import Identifier, Name, NoteKeys, Operation, OptionalText, Page, Paged, Reply, Warned
from scrubjay.api.marks import Marked
from scrubjay.api.since import SINCE


class Context(Paged):
    synonyms: ClassVar[Mapping[str, str]] = {"url": "identifier"}

    identifier: Identifier = Field(description="A note, or a glob such as decisions/*.")
    depth: int = Field(default=1, description="How many links to follow.")
    since: Name | None = Field(default=None, description=SINCE)
    max_related: int = 10
    compact: bool = Field(default=False, description="Leave out observations.")


class Observation(Marked):
    category: str
    text: str
    tags: list[str]
    context: OptionalText
    line: int


class Relation(Reply):
    type: str
    target: str
    resolved: OptionalText = Field(description="The target's path, or null while nothing has that name.")


class Backlink(Reply):
    type: str
    title: str
    file_path: str
    line: int


class Related(NoteKeys):
    depth: int
    type: str
    source: str = Field(description="The path of the note that holds the link which led here.")
    target: str


class NoteContext(Marked, NoteKeys):
    type: str
    tags: list[str]
    observations: list[Observation]
    relations: list[Relation]
    backlinks: list[Backlink]
    related: list[Related]
    partial: list[str] = Field(description="Which of these lists go on.")

    def as_text(self) -> str:
        sections = {
            "Observations": [
                f"[{fact.category}] {fact.text} (line {fact.line}){fact.marks_as_text()}"
                for fact in self.observations
            ],
            "Relations": [
                f"{link.type} [[{link.target}]] -> {link.resolved or 'unresolved'}" for link in self.relations
            ],
            "Backlinks": [f"{link.file_path} {link.type} this (line {link.line})" for link in self.backlinks],
            "Related": [
                f"{note.source} {note.type} {note.target} (depth {note.depth})" for note in self.related
            ],
        }
        lines = [
            " ".join([f"# {self.title} ({self.file_path}, {self.type})", *(f"#{tag}" for tag in self.tags)])
            + self.marks_as_text()
        ]
        for heading, items in sections.items():
            lines += [f"{heading}:", *(f"- {item}" for item in items)] if items else []
        return "\n".join(lines)


class Contexts(Page, Warned):
    results: list[NoteContext]
    fresh: bool

    def as_text(self) -> str:
        notes = "\n\n".join(note.as_text() for note in self.results) or "No note matches."
        return self.with_warnings([notes, *self.more()])


CONTEXT = Operation(
    "context",
    Context,
    Contexts,
    "Get a note's observations, its links both ways and the notes around it, to pick up a topic. "
    'Example: {"identifier": "Cache choice", "depth": 2}',
    read_only=True,
    default_format="json",
)
