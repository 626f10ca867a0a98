"""The notes of a project as a graph, and those that are outside it."""

from __future__ import annotations

from typing import Literal, Self

from pydantic import Field, model_validator

from scrubjay.api.base import Identifier, InProject, Int, Name, NoteKeys, Operation, Reply, Warned

MOST_NOTES = 20_000


class Graph(InProject):
    path: Name | None = Field(default=None, description="Only the notes in this folder.")
    identifier: Identifier | None = Field(default=None, description="Only this note and those around it.")
    depth: Int = Field(default=1, description="With identifier: how many links to follow, both ways.")
    max_notes: int = Field(default=2000, ge=1, le=MOST_NOTES)
    format: Literal["json", "dot", "mermaid"] = "json"

    @model_validator(mode="after")
    def _names_one_part(self) -> Self:
        if self.path and self.identifier:
            raise ValueError("give a folder's path or a note's identifier, not both")
        if self.depth != 1 and not self.identifier:
            raise ValueError("depth goes with the identifier of a note")
        return self


class Node(NoteKeys):
    type: str
    tags: list[str]


class Edge(Reply):
    source: str = Field(description="The id of the note that holds the link.")
    target: str
    type: str


class NoteGraph(Warned):
    nodes: list[Node] = Field(description="By path or, around a note, nearest first.")
    edges: list[Edge]
    truncated: bool = Field(description="There are more than max_notes. The best linked or nearest are here.")
    drawing: str | None = Field(default=None, description="With the format dot or mermaid: its source.")

    def as_text(self) -> str:
        return self.drawing or super().as_text()


class Orphans(InProject):
    path: Name | None = Field(default=None, description="Only the notes in this folder.")
    limit: int = Field(default=2000, ge=1, le=MOST_NOTES, description="The most to list.")


class OrphanList(Reply):
    results: list[NoteKeys]
    total: int

    def as_text(self) -> str:
        verdict = f"Notes with no link to or from another: {self.total:,}."
        verdict += " Raise the limit to see the rest." if self.total > len(self.results) else ""
        return "\n".join([*(note.file_path for note in self.results), verdict])


GRAPH = Operation(
    "graph",
    Graph,
    NoteGraph,
    "The notes of a project, a folder or one note's neighbourhood, and the links between them.",
    read_only=True,
)
ORPHANS = Operation(
    "orphans", Orphans, OrphanList, "The notes with no link to or from another note.", read_only=True
)
