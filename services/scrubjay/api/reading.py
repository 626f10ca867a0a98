"""The tools that fetch a note or list a folder, and the operation that follows a note's links."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar, Literal

from pydantic import Field

from scrubjay.api.base import (
    Arguments,
    Identifier,
    InProject,
    Int,
    JsonObject,
    MaybeKeys,
    Name,
    NoteKeys,
    Operation,
    Page,
    Paged,
    Reply,
    Warned,
)
from scrubjay.api.writing import IDENTIFIER

MOST_LINKS = 2000


class Read(InProject):
    synonyms: ClassVar[Mapping[str, str]] = {"heading": "section"}

    identifier: Identifier = Field(description=f"{IDENTIFIER} A citation reads its lines.")
    section: Name | None = Field(default=None, description="Only the text under this heading.")
    start_line: Int | None = None
    end_line: Int | None = None
    max_tokens: Int | None = None
    include_frontmatter: bool = True
    include_content: bool = True
    version: Int | None = Field(default=None, description="An earlier version, counted from 1.")


class Note(NoteKeys, Warned):
    content: str
    frontmatter: JsonObject
    start_line: int
    end_line: int
    total_lines: int
    truncated: bool = Field(description="max_tokens cut the content short.")
    is_binary: bool = Field(default=False, description="The file has no text to show.")
    is_source: bool = Field(default=False, description="The content is an HTML file's markup, not its text.")

    def other_warnings(self) -> list[str]:
        """For a face that shows a binary file in its own way. The last warning says that it has no text."""
        return self.warnings[:-1] if self.is_binary else self.warnings

    def as_text(self) -> str:
        lines = f"lines {self.start_line}-{self.end_line} of {self.total_lines}"
        heading = f"[{self.file_path}, {lines}, version {self.version}, checksum {self.checksum}]"
        rest = (
            [f"[Cut short by max_tokens: go on with start_line={self.end_line + 1}.]"]
            if self.truncated
            else []
        )
        return self.with_warnings([heading, self.content, *rest])


class List(Paged):
    path: Name = Field(default="", description="A folder; the root when left out.")
    glob: Name | None = Field(default=None, description="Such as *.md, or **/*.md to look in subfolders too.")
    sort: Literal["title_asc", "title_desc", "updated_asc", "updated_desc"] = "title_asc"
    page_size: int = 50


class Entry(MaybeKeys):
    kind: Literal["folder", "note", "file"]
    file_path: str

    def as_text(self) -> str:
        if self.kind == "folder":
            return f"{self.file_path}/"
        title = "" if self.title and self.title in self.file_path else f"  {self.title}"
        return f"{self.file_path}{title}  ({(self.updated_at or '')[:10]})"


class Listing(Page):
    results: list[Entry]

    def as_text(self) -> str:
        return "\n".join([entry.as_text() for entry in self.results] + self.more()) or "Nothing is there."


class WrittenLink(Arguments):
    target: Name = Field(description="Without its label or #heading.")
    markdown: bool = Field(default=False, description="It is a Markdown link, not a wikilink.")


class ResolveLinks(InProject):
    path: Name = Field(description="Of the note that holds the links. It need not exist.")
    links: list[WrittenLink] = Field(max_length=MOST_LINKS)


class LinkedFiles(Reply):
    results: list[MaybeKeys] = Field(description="One for each link. Its keys are null if it leads nowhere.")


READ = Operation(
    "read",
    Read,
    Note,
    "Read a note, a section, some lines or an image. "
    'Example: {"identifier": "Cache choice", "section": "Risks"}',
    read_only=True,
)
LIST = Operation("list", List, Listing, "List a folder's subfolders and files.", read_only=True)
RESOLVE_LINKS = Operation(
    "resolve_links", ResolveLinks, LinkedFiles, "The file that each link leads to.", read_only=True
)
