"""The tools that change notes."""

from __future__ import annotations

from collections.abc import Mapping
from os import PathLike, fspath
from typing import Annotated, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from scrubjay.api.base import (
    Identifier,
    JsonObject,
    MaybeKeys,
    Mutation,
    Name,
    Names,
    NoteKeys,
    Operation,
    Warned,
)
from scrubjay.api.errors import Code, Refusal

IDENTIFIER = "A note's path, permalink, title, id or memory:// URL."
# As base64 it still fits in a request.
MAX_IMAGE_BYTES = 20 * 1024 * 1024

LocalPath = Annotated[
    Name, BeforeValidator(lambda path: fspath(path) if isinstance(path, PathLike) else path)
]


def image_too_large() -> Refusal:
    message = (
        f"An image may have {MAX_IMAGE_BYTES:,} bytes. Scale it down, or put it in the project's folder."
    )
    return Refusal(Code.TOO_LARGE, message)


class Guarded(Mutation):
    expected_checksum: Name | None = Field(
        default=None, description="Refuse unless the note still has this checksum."
    )


class Write(Guarded):
    synonyms: ClassVar[Mapping[str, str]] = {"folder": "directory"}

    content: str = Field(description="Markdown. It may start with its own frontmatter.")
    title: Name | None = None
    directory: Name | None = Field(
        default=None, description="The folder for a new note; the root when left out."
    )
    identifier: Identifier | None = Field(
        default=None, description="Instead of title and directory: a note or a new path."
    )
    note_type: Name | None = None
    tags: Names | None = None
    metadata: JsonObject | None = Field(default=None, description="More frontmatter properties.")
    overwrite: bool = Field(
        default=False, description="Replace the body and the given properties of an existing note."
    )
    image: str | None = Field(
        default=None,
        description="An image to store, as base64 or an upload's checksum. content is its caption.",
    )
    image_path: LocalPath | None = Field(
        default=None, description="Or an image file on the client's machine."
    )

    @model_validator(mode="after")
    def _names_a_note(self) -> Self:
        if not (self.identifier or self.image_path or (self.title or "").strip()):
            raise ValueError("give a title, or the identifier of the note")
        if self.identifier and self.directory:
            raise ValueError("give a directory with a title, or an identifier, not both")
        return self


class Edit(Guarded):
    synonyms: ClassVar[Mapping[str, str]] = {
        "operation": "command",
        "old_string": "find_text",
        "new_string": "content",
        "heading": "section",
    }

    identifier: Identifier = Field(description=IDENTIFIER)
    command: Literal[
        "append",
        "prepend",
        "find_replace",
        "replace_section",
        "insert_before_section",
        "insert_after_section",
        "set_metadata",
    ]
    content: str | None = Field(default=None, description="The new text.")
    section: Name | None = Field(default=None, description="A heading. Append and prepend also take one.")
    find_text: str | None = Field(default=None, description="Literal text, for find_replace.")
    expected_replacements: int = Field(default=1, ge=1, le=1_000_000)
    replace_subsections: bool = True
    metadata: JsonObject | None = Field(default=None, description="Properties to set; null removes one.")

    @model_validator(mode="after")
    def _has_what_the_command_needs(self) -> Self:
        needs = {"metadata"} if self.command == "set_metadata" else {"content"}
        needs |= {"section"} if self.command.endswith("section") else set()
        needs |= {"find_text"} if self.command == "find_replace" else set()
        allowed = needs | ({"section"} if self.command in ("append", "prepend") else set())
        if missing := sorted(name for name in needs if getattr(self, name) is None):
            raise ValueError(f"{self.command} needs {' and '.join(missing)}")
        if unused := [
            name
            for name in ("content", "section", "find_text")
            if name not in allowed and getattr(self, name)
        ]:
            raise ValueError(f"{self.command} takes no {' or '.join(unused)}")
        return self


class Rewrite(Mutation):
    identifier: Identifier = Field(description=IDENTIFIER)
    base: str = Field(description="The whole text, as it was when the editing began.")
    content: str = Field(description="The whole text, as it is now.")


class NoteOrFolder(Guarded):
    identifier: Identifier | None = Field(default=None, description=IDENTIFIER)
    path: Name | None = Field(
        default=None, description="Instead of identifier: the exact path of a file or folder."
    )

    @model_validator(mode="after")
    def _names_one_thing(self) -> Self:
        if (self.identifier is None) == (self.path is None) or (self.identifier and self.path):
            raise ValueError("give either identifier or path")
        return self


class Move(NoteOrFolder):
    destination: Name = Field(min_length=1, description="The new path, or a folder ending in /.")


class Delete(NoteOrFolder):
    recursive: bool = Field(default=False, description="Needed to delete a folder.")


class Written(NoteKeys, Warned):
    action: Literal["created", "updated"]

    def as_text(self) -> str:
        facts = f"permalink {self.permalink}, version {self.version}, checksum {self.checksum}"
        return self.with_warnings(
            [f"{self.action.capitalize()} {self.file_path} in {self.project} ({facts})."]
        )


class SimilarNote(NoteKeys):
    score: float


class NewNote(Written):
    similar_notes: list[SimilarNote] = Field(description="Those found by the time that the write was done.")
    image: str | None = Field(default=None, description="The path of the image that came with it.")

    def as_text(self) -> str:
        paths = [note.file_path for note in self.similar_notes]
        image = [f"Its image is {self.image}."] if self.image else []
        similar = [f"Similar notes, to link or merge with: {some(paths)}."] if paths else []
        return "\n".join([super().as_text(), *image, *similar])


class Moved(MaybeKeys, Warned):
    moved: list[str]
    rewritten: list[str]

    def as_text(self) -> str:
        repaired = [f"Repaired links in {some(self.rewritten)}."] if self.rewritten else []
        return self.with_warnings([f"Moved to {some(self.moved)}.", *repaired])


class Deleted(Warned):
    deleted: list[str]

    def as_text(self) -> str:
        return self.with_warnings([f"Deleted {some(self.deleted)}."])


def some(paths: list[str], most: int = 50) -> str:
    return ", ".join(paths[:most]) + (f" and {len(paths) - most} more" if len(paths) > most else "")


WRITE = Operation(
    "write",
    Write,
    NewNote,
    "Create a Markdown note. Record a fact as `- [category] text #tag`, and link notes with [[Title]] or "
    '`- relation_type [[Title]]`. Example: {"title": "Cache choice", "directory": "decisions", '
    '"content": "- [decision] Orders use Redis #db\\n- affects [[Orders]]"}',
    destructive=True,
)
EDIT = Operation(
    "edit",
    Edit,
    Written,
    "Change part of a note and leave the rest as it is. Append and prepend create a missing note when given "
    'a path. Example: {"identifier": "Cache choice", "command": "append", "content": "- [risk] No backups"}',
    destructive=True,
)
REWRITE = Operation(
    "rewrite",
    Rewrite,
    Written,
    "Save a note from an editor. What others changed since `base` is merged in by lines, and a clash is "
    "refused. The file keeps its line endings and byte-order mark.",
    destructive=True,
)
MOVE = Operation(
    "move",
    Move,
    Moved,
    "Move or rename a note, file or folder, and repair the links to and from it. "
    'Example: {"identifier": "Cache choice", "destination": "archive/"}',
)
DELETE = Operation(
    "delete",
    Delete,
    Deleted,
    "Delete a note, file or folder, or one fact by its id. bm_history can restore it.",
    destructive=True,
)
