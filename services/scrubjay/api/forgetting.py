"""The operations that give stored bytes up for good."""

from __future__ import annotations

from pydantic import Field

from scrubjay.api.base import Identifier, InProject, Mutation, Name, Operation, OptionalText, Warned


class Purge(Mutation):
    identifier: Identifier = Field(description="A file, present or deleted.")
    keep_current: bool = Field(default=False, description="Purge only its earlier versions.")
    dry_run: bool = False


class PruneHistory(InProject):
    older_than: Name = Field(
        min_length=1, description="Versions replaced before this: 90d, 1 year or a date."
    )
    dry_run: bool = False


class Collected(Warned):
    blobs: int = 0
    bytes: int = 0
    embeddings: int = 0

    def as_text(self) -> str:
        return self.with_warnings([self.removed()])

    def removed(self) -> str:
        blobs = f"{self.blobs:,} blobs ({self.bytes:,} bytes)"
        return f"Removed from storage: {blobs} and {self.embeddings:,} embeddings."


class Purged(Collected):
    dry_run: bool
    id: str
    file_path: OptionalText = Field(default=None, description="Only in a dry run.")
    versions: int

    def as_text(self) -> str:
        if self.dry_run:
            return self.with_warnings(
                [f"Versions of {self.file_path} that would be purged: {self.versions:,}."]
            )
        return self.with_warnings([f"Versions purged: {self.versions:,}.", self.removed()])


class Pruned(Collected):
    dry_run: bool
    versions: int
    deleted_files: int = Field(description="Those that can no longer be restored at all.")

    def as_text(self) -> str:
        counts = f"{self.versions:,}. Deleted files that go with them: {self.deleted_files:,}."
        if self.dry_run:
            return f"Old versions that would be pruned: {counts}"
        return self.with_warnings([f"Old versions pruned: {counts}", self.removed()])


PURGE = Operation(
    "purge",
    Purge,
    Purged,
    "Remove a file and all its versions for good, from snapshots too.",
    destructive=True,
    needs="manage",
)
PRUNE_HISTORY = Operation(
    "prune_history",
    PruneHistory,
    Pruned,
    "Give up old versions for good. Current ones, and those in a snapshot, stay.",
    destructive=True,
    idempotent=True,
    needs="manage",
)
COLLECT = Operation(
    "collect",
    InProject,
    Collected,
    "Remove the blobs, embeddings and words that nothing needs.",
    idempotent=True,
    needs="manage",
)
