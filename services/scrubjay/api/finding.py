"""Finding notes by name and properties, and looking at how one was indexed."""

from __future__ import annotations

import json
from typing import Annotated

from pydantic import Field

from scrubjay.api.base import (
    Identifier,
    JsonObject,
    Name,
    Names,
    NoteKeys,
    Operation,
    Page,
    Paged,
    Reply,
    Warned,
)
from scrubjay.api.search import FILTERS


class Find(Paged):
    path: Name = Field(default="", description="The folder to look beneath; the root when left out.")
    name: Name | None = Field(default=None, description="A glob on the file name or title, such as *.md.")
    filters: JsonObject | None = Field(default=None, description=FILTERS)
    fields: Names | None = Field(default=None, description="Properties to return.")
    depth: Annotated[int, Field(ge=1, le=512)] | None = Field(
        default=None, description="1 is the folder itself; any depth when left out."
    )
    page_size: int = 50


class FoundFile(NoteKeys):
    fields: JsonObject

    def as_text(self) -> str:
        return "  ".join(
            [
                self.file_path,
                *(f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in self.fields.items()),
            ]
        )


class FoundFiles(Page, Warned):
    results: list[FoundFile]
    fresh: bool

    def as_text(self) -> str:
        return self.with_warnings([file.as_text() for file in self.results] + self.more() or ["No results."])


class Chunks(Paged):
    identifier: Identifier
    page_size: int = 100


class Chunk(Reply):
    start_line: int
    end_line: int
    section: str
    indexed_text: str
    embedded: bool


class NoteChunks(NoteKeys, Page):
    results: list[Chunk]
    pending: list[str] = Field(description="The stages that have yet to take this note.")

    def as_text(self) -> str:
        lines = [
            f"{self.file_path}, version {self.version}, waiting for: {', '.join(self.pending) or 'nothing'}"
        ]
        for chunk in self.results:
            lines += [
                "",
                f"L{chunk.start_line}-L{chunk.end_line}{'' if chunk.embedded else ' (not embedded)'}",
                chunk.indexed_text,
            ]
        return "\n".join(lines + self.more())


FIND = Operation(
    "find",
    Find,
    FoundFiles,
    "Find notes by folder, name or frontmatter, without searching their text. "
    'Example: {"filters": {"type": "decision"}, "fields": ["status"]}',
    read_only=True,
)
CHUNKS = Operation(
    "chunks", Chunks, NoteChunks, "Show the passages that a note was cut into.", read_only=True
)
