"""What a restore answers, and the operations that follow a loss. The archives themselves are streamed."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from scrubjay.api.base import Arguments, InProject, InWorkspace, Name, Operation, Reply
from scrubjay.api.health import Done

State = Literal["restored", "would be restored", "restored earlier", "left out"]


class Backup(InProject, InWorkspace):
    pass


class RestoreAccounts(Arguments):
    dry_run: bool = False


class RestoreProject(InWorkspace):
    name: Name | None = Field(default=None, description="Left out, the name that it had.")
    private: bool = Field(default=False, description="Make it private, even if it was not.")
    dry_run: bool = False


class RestoredAccounts(Reply):
    workspace: str
    state: State
    members: int
    keys: int

    def as_text(self) -> str:
        line = f"Accounts of {self.workspace} (members: {self.members:,}, keys: {self.keys:,}): {self.state}"
        return line + (", since the workspace is in use." if self.state == "left out" else ".")


class RestoredProject(Reply):
    id: str | None = Field(description="Null in a dry run.")
    name: str
    workspace: str
    state: State
    visibility: Literal["workspace", "private"]
    revisions: int
    new_ids: int = Field(description="Files that get another id, because the server has their own.")

    def as_text(self) -> str:
        seen = "private" if self.visibility == "private" else "visible to the workspace"
        line = f"Project {self.workspace}/{self.name} ({seen}; revisions: {self.revisions:,}): {self.state}."
        renumbered = f" Files with a new id, since this server has their old one: {self.new_ids:,}."
        return line + (renumbered if self.new_ids else "")


RESET = Operation(
    "reset",
    InProject,
    Done,
    "Drop the indexes and all else that is derived from the files, and rebuild them.",
    idempotent=True,
    needs="manage",
)
RESYNC = Operation(
    "resync",
    InProject,
    Done,
    "Give projects a new epoch, so that every synced folder compares its files afresh.",
    needs="manage",
)
