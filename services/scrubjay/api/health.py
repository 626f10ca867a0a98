"""How far indexing has come, and the operations that push it along."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from scrubjay.api.base import InProject, Operation, OptionalText, Reply
from scrubjay.api.globs import describe_choice


class Problem(Reply):
    file_path: str
    reason: str

    def as_text(self) -> str:
        """A file may be left out for a line break in its name, which must not start another row."""
        return f"{self.file_path}: {self.reason}".replace("\n", "\\x0a")


class FileProblem(Problem):
    id: OptionalText = None
    parked: bool = Field(default=False, description="A stage has failed on it too often, and gave up.")


class FolderStatus(Reply):
    path: str
    syncing: bool = Field(description="A scan is running, or changes wait to be copied.")
    files_to_send: int = 0
    held: OptionalText = Field(default=None, description="Why sync has stopped, and how to go on.")
    problems: list[Problem] = []


class ProjectStatus(Reply):
    name: str
    files: int
    pending: dict[str, int] = Field(description="Files that each stage has yet to take.")
    problems: list[FileProblem] = Field(
        description="Parked files, unread documents and frontmatter, and permalink clashes."
    )
    folder: FolderStatus | None = None
    read_only: bool = False
    include: list[str] = []
    exclude: list[str] = []

    def lines(self) -> list[str]:
        waiting = ", ".join(f"{count} to {stage}" for stage, count in self.pending.items() if count)
        lines = [f"{self.name}: {self.files} files, {waiting or 'indexed'}"]
        if choice := describe_choice(self.read_only, self.include, self.exclude):
            lines.append(f"  {choice}")
        problems: list[Problem] = [*self.problems]
        if self.folder:
            lines.append(f"  folder: {self.folder.path}{' (syncing)' if self.folder.syncing else ''}")
            lines += [f"  held: {self.folder.held}"] if self.folder.held else []
            problems = [*self.folder.problems, *problems]
        return lines + [f"  {problem.as_text()}" for problem in problems]


class Status(InProject):
    brief: bool = Field(default=False, description="Leave out the lists of problems.")


class StatusReply(Reply):
    version: str
    projects: list[ProjectStatus]
    unavailable: dict[str, str] = Field(description="Why a stage cannot work, for each that cannot.")

    def as_text(self) -> str:
        lines = [line for project in self.projects for line in project.lines()] or ["No projects yet."]
        return "\n".join(
            lines + [f"{stage} is unavailable: {why}" for stage, why in self.unavailable.items()]
        )


class SearchTimes(Reply):
    milliseconds: list[float] = Field(
        description="Oldest first. Of answered searches and recalls of this project alone, by callers who "
        "may see the same folders. Each gateway replica keeps its own, until it stops."
    )


class Rescan(InProject):
    confirm_deletions: bool = Field(default=False, description="Go on with deletions that sync is holding.")
    dry_run: bool = Field(default=False, description="List what would change in one project, and stop.")


class Reindex(InProject):
    search: bool = Field(
        default=False, description="Only passages and the two indexes, reusing stored vectors."
    )
    embeddings: bool = Field(default=False, description="Only vectors, encoding every passage again.")


class Done(Reply):
    message: str

    def as_text(self) -> str:
        return self.message


class PlannedChange(Reply):
    action: Literal["add", "update", "move", "remove", "write_to_folder", "delete_from_folder", "merge"] = (
        Field(description="The first four change the project. A merge that clashes keeps both versions.")
    )
    file_path: str
    source: str | None = Field(default=None, description="Where a moved file was.")
    held: bool = Field(default=False, description="It waits for confirm_deletions.")

    def as_text(self) -> str:
        paths = " -> ".join(filter(None, [self.source, self.file_path]))
        return f"{self.action.replace('_', ' ')}: {paths}{' (held until confirmed)' * self.held}"


class Rescanned(Done):
    changes: list[PlannedChange] = Field(default=[], description="With dry_run: what would change.")
    problems: list[Problem] = Field(default=[], description="With dry_run: what would be left out.")

    def as_text(self) -> str:
        left_out = [f"left out: {problem.as_text()}" for problem in self.problems]
        return "\n".join([*(change.as_text() for change in self.changes), *left_out, self.message])


STATUS = Operation("status", Status, StatusReply, "Show indexing progress and problems.", read_only=True)
SEARCH_TIMES = Operation(
    "search_times", InProject, SearchTimes, "How long a project's latest searches took.", read_only=True
)
RESCAN = Operation(
    "rescan", Rescan, Rescanned, "Compare bound folders with their projects now.", idempotent=True
)
REINDEX = Operation("reindex", Reindex, Done, "Rebuild what is derived from the files.", idempotent=True)
