"""A project's journal as people read it: by commit, newest first."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from scrubjay.api.base import InProject, Name, Operation, OptionalText, Reply

MOST_FILES = 200


class Activity(InProject):
    author: Name | None = None
    agent: Name | None = Field(default=None, description="A program, as history names it.")
    before: int = Field(default=0, ge=0, lt=2**63, description="From a reply. Left out, the journal's end.")
    commits: int = Field(default=25, ge=1, le=100)
    files: int = Field(default=5, ge=1, le=MOST_FILES, description="The most to list for each commit.")
    list_actors: bool = Field(default=False, description="Also name every author and agent of the project.")


class ChangedFile(Reply):
    id: str
    version: int
    action: Literal["created", "updated", "moved", "deleted"]
    file_path: str
    moved_from: OptionalText = None
    is_gone: bool = Field(description="The file is deleted now.")


class PastCommit(Reply):
    commit: str = Field(description="Its request id, which undo takes.")
    seq: int = Field(description="The place in the journal of the first file listed.")
    author: str
    key: str
    agent: str
    at: str
    count: int = Field(description="Its files, listed or not, before `before`.")
    files: list[ChangedFile]
    more_before: int | None = Field(default=None, description="As `before`, gives its other files.")


class PastCommits(Reply):
    results: list[PastCommit]
    older_before: int | None = Field(default=None, description="As `before`, gives the next page.")
    authors: list[str] = []
    agents: list[str] = []


ACTIVITY = Operation(
    "activity", Activity, PastCommits, "List a project's commits, newest first.", read_only=True
)
