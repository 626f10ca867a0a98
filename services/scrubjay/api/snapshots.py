"""Snapshots: marks in a project's journal, to look at and to go back to."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from scrubjay.api.base import Mutation, Name, Operation, Page, Paged, Reply
from scrubjay.api.history import Reversals

Which = Annotated[Name, Field(min_length=1, description="A snapshot's name or id.")]
Within = Annotated[Name, Field(description="A file or folder, as it was called then. Left out: everything.")]


class CreateSnapshot(Mutation):
    name: Annotated[Name, Field(max_length=200)] = ""


class ListSnapshots(Paged):
    page_size: int = 50


class BrowseSnapshot(Paged):
    snapshot: Which
    path: Within = ""
    page_size: int = 100


class DeleteSnapshot(Mutation):
    snapshot: Which


class RestoreSnapshot(Mutation):
    snapshot: Which
    path: Within = ""
    delete_new: bool = Field(default=False, description="Also delete the files that were made since.")
    dry_run: bool = False


class Snapshot(Reply):
    id: str
    name: str
    author: str
    at: str
    changes_since: int

    def as_text(self) -> str:
        name = f"  {self.name}" if self.name else ""
        return f"{self.id}  {self.at[:19]}{name}  (by {self.author}; changes since: {self.changes_since:,})"


class Snapshots(Page):
    results: list[Snapshot] = Field(description="Newest first.")

    def as_text(self) -> str:
        return "\n".join([each.as_text() for each in self.results] + self.more()) or "There are none."


class SnapshotFile(Reply):
    id: str
    file_path: str
    version: int
    checksum: str
    size: int
    updated_at: str

    def as_text(self) -> str:
        return f"{self.file_path}  (id {self.id}, version {self.version}, {self.size:,} bytes)"


class SnapshotFiles(Page):
    results: list[SnapshotFile] = Field(description="By path. Read one by its id and version.")

    def as_text(self) -> str:
        return "\n".join([each.as_text() for each in self.results] + self.more()) or "Nothing is there."


CREATE_SNAPSHOT = Operation("create_snapshot", CreateSnapshot, Snapshot, "Mark the project as it is now.")
LIST_SNAPSHOTS = Operation(
    "list_snapshots", ListSnapshots, Snapshots, "List a project's snapshots.", read_only=True
)
BROWSE_SNAPSHOT = Operation(
    "browse_snapshot", BrowseSnapshot, SnapshotFiles, "List the files in a snapshot.", read_only=True
)
DELETE_SNAPSHOT = Operation(
    "delete_snapshot",
    DeleteSnapshot,
    Snapshot,
    "Remove a mark. Its versions stay until history is pruned.",
    destructive=True,
    needs="manage",
)
RESTORE_SNAPSHOT = Operation(
    "restore_snapshot",
    RestoreSnapshot,
    Reversals,
    "Take a file, a folder or the project back to a snapshot, as new revisions.",
    destructive=True,
)
