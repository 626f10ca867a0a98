"""How far indexing has come, and the operations that push it along."""

from __future__ import annotations

from pydantic import Field

from scrubjay.api.base import InProject, Operation, OptionalText, Reply


class Problem(Reply):
    file_path: str
    reason: str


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
    problems: list[Problem] = Field(description="Parked files, unread frontmatter and permalink clashes.")
    folder: FolderStatus | None = None

    def lines(self) -> list[str]:
        waiting = ", ".join(f"{count} to {stage}" for stage, count in self.pending.items() if count)
        lines = [f"{self.name}: {self.files} files, {waiting or 'indexed'}"]
        problems = self.problems
        if self.folder:
            lines.append(f"  folder: {self.folder.path}{' (syncing)' if self.folder.syncing else ''}")
            lines += [f"  held: {self.folder.held}"] if self.folder.held else []
            problems = [*self.folder.problems, *problems]
        return lines + [f"  {problem.file_path}: {problem.reason}" for problem in problems]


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


class Rescan(InProject):
    confirm_deletions: bool = Field(default=False, description="Go on with deletions that sync is holding.")


class Reindex(InProject):
    search: bool = Field(
        default=False, description="Only passages and the two indexes, reusing stored vectors."
    )
    embeddings: bool = Field(default=False, description="Only vectors, encoding every passage again.")


class Done(Reply):
    message: str

    def as_text(self) -> str:
        return self.message


STATUS = Operation("status", Status, StatusReply, "Show indexing progress and problems.", read_only=True)
RESCAN = Operation("rescan", Rescan, Done, "Compare bound folders with their projects now.", idempotent=True)
REINDEX = Operation("reindex", Reindex, Done, "Rebuild what is derived from the files.", idempotent=True)
