"""What folder sync speaks: read a project's journal, and commit files to it byte for byte."""

from __future__ import annotations

from typing import Literal

from pydantic import ConfigDict, Field

from scrubjay.api.base import Arguments, InProject, Mutation, Name, Operation, OptionalText, Reply

# A file up to this size travels inside a commit; a larger one is uploaded first.
INLINE_BYTES = 256 * 1024
# The most that one commit takes.
COMMIT_CHANGES = 500
COMMIT_BYTES = 8 * 1024 * 1024

# As a cursor: the journal's end.
NOW = "now"
# The agent that a hand edit in a bound folder is recorded under.
HAND_EDITS = "folder"


class Changes(InProject):
    cursor: Name = Field(
        default="", description="From the last reply; empty for the beginning, `now` for the end."
    )


class Revision(Reply):
    id: str
    version: int
    action: Literal["created", "updated", "moved", "deleted"]
    file_path: str
    checksum: str = Field(description="For a deletion, that of the bytes that were deleted.")
    size: int
    author: str
    key: str = Field(default="", description="The name of the key that they used.")
    agent: str = ""
    at: str
    seq: int = Field(default=0, description="Its place in the project's journal.")


class ChangesReply(Reply):
    project_id: str = ""
    revisions: list[Revision] = Field(description="Oldest first.")
    cursor: str
    has_more: bool
    restarted: bool = Field(description="The cursor was from another epoch, so these start at the beginning.")


class FileChange(Arguments):
    """A change that applies only if the file is still as the sender last saw it.

    put: store `content`, or the uploaded blob `checksum`, at `path`. `base_checksum` is what
    is there now, or is left out for a new file.
    move: rename the file at `source` to `path`, keeping its id. No link is rewritten.
    delete: remove the file at `path`.
    """

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    action: Literal["put", "move", "delete"]
    path: Name
    source: Name | None = None
    base_checksum: Name | None = None
    content: bytes | None = None
    checksum: Name | None = None


class Commit(Mutation):
    changes: list[FileChange] = Field(max_length=COMMIT_CHANGES)
    bulk: bool = Field(default=False, description="Part of an import: index it behind single writes.")


class Outcome(Reply):
    """The file as it now stands, or why its change was left out."""

    file_path: str
    id: OptionalText = None
    version: int = 0
    checksum: OptionalText = None
    error: OptionalText = None
    message: OptionalText = None


class CommitReply(Reply):
    outcomes: list[Outcome] = Field(description="One for each change, in order.")


class Blob(Reply):
    checksum: str
    size: int


CHANGES = Operation(
    "changes", Changes, ChangesReply, "List a project's revisions after a cursor.", read_only=True
)
COMMIT = Operation(
    "commit",
    Commit,
    CommitReply,
    "Store, move or delete files exactly as given. A refused change does not stop the others.",
    destructive=True,
)
