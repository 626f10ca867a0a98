"""Projects: the tool that agents get, and the operations that only REST and the command line offer."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count
from typing import Literal

from pydantic import Field

from scrubjay.api.accounts import Visibility
from scrubjay.api.base import (
    Arguments,
    Call,
    InWorkspace,
    Mutation,
    Name,
    NoteKeys,
    Operation,
    Page,
    Paged,
    Reply,
    Warned,
)
from scrubjay.api.globs import Globs, describe_choice
from scrubjay.api.health import Done
from scrubjay.api.search import Hit
from scrubjay.api.since import SINCE


class Projects(Paged, Mutation):
    command: Literal["list", "create", "recent"]
    name: Name | None = Field(default=None, description="The project to create.")
    path: Name | None = Field(default=None, description="A folder on this computer to keep it in.")
    read_only: bool = Field(default=False, description="Only index the folder.")
    include: Globs | None = Field(default=None, description="Only its files that match.")
    exclude: Globs | None = None
    set_default: bool = Field(default=False, description="Make it the command line's default.")
    workspace: Name | None = None
    visibility: Visibility = Field(default="workspace", description="With create: who sees it.")
    since: Name = Field(default="7d", description=SINCE)
    items: Literal["notes", "observations", "relations", "tasks"] = Field(
        default="notes", description="With recent: the changed notes, or these in them."
    )
    page_size: int = 50

    def named_projects(self) -> list[str]:
        return list(filter(None, [self.name if self.command == "create" else self.project or self.name]))


class Project(Reply):
    id: str
    name: str
    is_default: bool
    created_at: str
    workspace: str
    visibility: Literal["workspace", "private"]
    path: str | None = None
    read_only: bool = False
    include: list[str] = []
    exclude: list[str] = []
    location: Literal["local", "team"] | None = Field(
        default=None, description="Set by a client that serves personal and team projects side by side."
    )

    def as_text(self) -> str:
        marks = " (default)" * self.is_default + " (private)" * (self.visibility == "private")
        marks += f" ({self.location})" if self.location else ""
        choice = describe_choice(self.read_only, self.include, self.exclude)
        return "  ".join(filter(None, [self.name + marks, self.path, choice]))


class RecentNote(NoteKeys):
    action: str
    author: str
    agent: str
    key: str
    created_at: str

    def as_text(self) -> str:
        who = f"{self.author} ({', '.join(filter(None, [self.key, self.agent]))})"
        return f"{self.updated_at[:16]}  {self.project}: {self.file_path} {self.action} by {who}"


class ProjectResults(Page, Warned):
    results: list[Project] | list[RecentNote] | list[Hit]

    def as_text(self) -> str:
        lines = [result.as_text() for result in self.results] + self.more()
        return self.with_warnings(lines or ["There are none."])


class NamedProject(Arguments):
    project: Name = Field(min_length=1)


class BindFolder(NamedProject):
    path: Name


class RemoveProject(NamedProject):
    delete_notes: bool = Field(default=False, description="Needed when no bound folder keeps the notes.")


class DeleteProject(InWorkspace):
    name: Name = Field(min_length=1)
    delete_notes: bool = Field(default=False, description="Needed when no bound folder keeps the notes.")

    def named_projects(self) -> list[str]:
        return [self.name]


PROJECT = Operation(
    "project",
    Projects,
    ProjectResults,
    "List projects, create one, or see which notes changed recently. "
    'Example: {"command": "recent", "since": "2d"}',
    needs="read",
)
PROJECT_DELETE = Operation(
    "project_delete",
    DeleteProject,
    Done,
    "Remove a project and all its history, for good. Only when a person has asked for it.",
    destructive=True,
    needs="manage",
)
DEFAULT_PROJECT = Operation(
    "default_project", NamedProject, Done, "Make a project the command line's default.", idempotent=True
)
BIND_FOLDER = Operation("bind_folder", BindFolder, Done, "Keep a project in another folder.", idempotent=True)
REMOVE_PROJECT = Operation(
    "remove_project",
    RemoveProject,
    Done,
    "Remove a project and its history. A bound folder stays.",
    destructive=True,
    needs="manage",
)


def each_project(call: Call, **given: object) -> Iterator[Project]:
    """A page is asked for only when it is reached."""
    for page in count(1):
        listed = call(PROJECT, Projects.parse({"command": "list", "page": page, **given}))
        yield from (each for each in listed.results if isinstance(each, Project))
        if not listed.has_more:
            return
