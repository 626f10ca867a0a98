"""A note's versions, and taking back what a key or an agent did."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar, Literal, Self

from pydantic import Field, model_validator

from scrubjay.api.base import (
    Identifier,
    Int,
    InWorkspace,
    Mutation,
    Name,
    NoteKeys,
    Operation,
    OptionalText,
    Page,
    Paged,
    Reply,
    Warned,
)
from scrubjay.api.since import SINCE
from scrubjay.api.writing import Guarded


class History(Paged, Guarded):
    synonyms: ClassVar[Mapping[str, str]] = {"operation": "command"}

    identifier: Identifier = Field(description="A note, present or deleted.")
    command: Literal["list", "diff", "restore"] = "list"
    version: Int | None = Field(
        default=None, description="The one to restore, or to compare with the latest."
    )
    to_version: Int | None = Field(default=None, description="With diff: instead of the latest.")
    page_size: int = 50

    @model_validator(mode="after")
    def _fits_the_command(self) -> Self:
        if self.command == "list" and self.version is not None:
            raise ValueError("a version goes with the command diff or restore; bm_read reads one")
        if self.command != "diff" and self.to_version is not None:
            raise ValueError("to_version goes with the command diff")
        return self


class Version(Reply):
    version: int
    action: Literal["created", "updated", "moved", "deleted"]
    file_path: str
    checksum: str = Field(
        description="For a deletion, that of the bytes that were deleted. Empty once purged."
    )
    size: int
    author: str
    key: str
    agent: str
    at: str
    pruned: bool = Field(description="Its bytes are no longer kept.")

    def as_text(self) -> str:
        who = f"{self.author} [{', '.join(filter(None, [self.key, self.agent]))}]"
        size = "not kept" if self.pruned else f"{self.size:,} bytes"
        return f"{self.version:>4}  {self.at[:19]}  {who}  {self.action} {self.file_path} ({size})"


class Versions(NoteKeys, Page, Warned):
    deleted: bool = False
    results: list[Version] = Field(default=[], description="With list. Newest first.")
    diff: str | None = Field(default=None, description="With diff, in unified form.")
    restored_version: int | None = Field(default=None, description="With restore.")

    def as_text(self) -> str:
        if self.restored_version:
            facts = f"now version {self.version}, checksum {self.checksum}"
            return self.with_warnings(
                [f"Restored version {self.restored_version} of {self.file_path} ({facts})."]
            )
        if self.diff is not None:
            return self.with_warnings([self.diff.removesuffix("\n") or "No lines to show."])
        heading = f"[{self.file_path}, id {self.id}{', deleted' if self.deleted else ''}]"
        return self.with_warnings([heading, *(each.as_text() for each in self.results), *self.more()])


class Undo(Mutation, InWorkspace):
    """In every project that the caller can see, unless one is named."""

    key: Name | None = Field(default=None, description="A key's name or id.")
    agent: Name | None = Field(default=None, description="A program, as history names it.")
    since: Name | None = Field(default=None, min_length=1, description=SINCE)
    commit: Name | None = Field(default=None, description="Instead of those: one change, by its request id.")
    dry_run: bool = False

    @model_validator(mode="after")
    def _names_someone(self) -> Self:
        if self.commit and (self.key or self.agent or self.since):
            raise ValueError("a commit is named alone, without a key, an agent or since")
        if not self.commit and not ((self.key or self.agent) and self.since):
            raise ValueError("give since with the key, the agent or both; or give one commit")
        return self


class Reversal(Reply):
    project: str
    action: Literal["restored", "reverted", "moved", "deleted", "displaced", "kept", "skipped"]
    file_path: str
    detail: OptionalText = None

    def as_text(self) -> str:
        return (
            f"{self.action:<9}  {self.project}: {self.file_path}{f' ({self.detail})' if self.detail else ''}"
        )


class Reversals(Warned):
    dry_run: bool
    results: list[Reversal] = Field(description="At most 1,000 for a project, the skipped ones first.")
    counts: dict[str, int] = Field(description="By action.")

    def as_text(self) -> str:
        total = ", ".join(f"{count:,} {action}" for action, count in sorted(self.counts.items()))
        verdict = f"Files: {total}." if total else "There is nothing to change."
        dry = " This was a dry run, and nothing was changed." if self.dry_run else ""
        return self.with_warnings([*(each.as_text() for each in self.results), verdict + dry])


HISTORY = Operation(
    "history",
    History,
    Versions,
    "List, compare or restore a note's versions, across moves and after a deletion. "
    'Example: {"identifier": "Cache choice", "command": "restore", "version": 3}',
    needs="read",
)
UNDO = Operation(
    "undo",
    Undo,
    Reversals,
    "Take back one commit, or what a key or an agent changed since some time, as new revisions. "
    "Other changes stay.",
    destructive=True,
)
