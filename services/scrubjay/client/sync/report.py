"""What a command did to a folder and its team project."""

from __future__ import annotations

from collections import Counter
from typing import Literal

from pydantic import Field

from scrubjay.api.base import Reply
from scrubjay.api.health import Problem
from scrubjay.client.sync.names import printable
from scrubjay.client.sync.records import Action, Done

Difference = Literal["only-local", "only-cloud", "newer-local", "newer-cloud", "both-changed"]

_DONE: dict[Action, str] = {
    "upload": "uploaded",
    "download": "downloaded",
    "merge": "merged",
    "conflict": "in conflict",
    "move-cloud": "renamed on the server",
    "move-local": "renamed here",
    "delete-cloud": "deleted on the server",
    "delete-local": "deleted here",
}
_DIFFERS: dict[Difference, str] = {
    "only-local": "only here",
    "only-cloud": "only on the server",
    "newer-local": "changed here",
    "newer-cloud": "changed on the server",
    "both-changed": "changed on both sides",
}
# A longer list of what went as it should is only counted.
_MOST_LISTED = 50


class Change(Reply):
    action: Action
    file_path: str
    to: str | None = Field(default=None, description="The new name, or the conflict copy.")

    @classmethod
    def of(cls, done: Done) -> Change:
        return cls(action=done.action, file_path=printable(done.path), to=done.to and printable(done.to))

    def as_text(self) -> str:
        joint = "; your version is kept as " if self.action == "conflict" else " -> "
        return f"{_DONE[self.action]}: {self.file_path}{joint + self.to if self.to else ''}"


class Differing(Reply):
    file_path: str
    difference: Difference

    def as_text(self) -> str:
        return f"{_DIFFERS[self.difference]}: {self.file_path}"


class Report(Reply):
    project: str
    folder: str
    dry_run: bool = False
    changes: list[Change] = Field(default=[], description="What was done, or would be.")
    differences: list[Differing] = Field(default=[], description="What the command left as it is.")
    skipped: list[Problem] = Field(default=[], description="Files that are not synced, and why.")
    failed: list[Problem] = Field(default=[], description="Files that should have been copied, and were not.")
    held: str | None = Field(default=None, description="Why deletions wait, and how to go on.")

    def as_text(self) -> str:
        counts = Counter(change.action for change in self.changes)
        parts = [f"{count} {_DONE[action]}" for action, count in counts.items()]
        others = {"not in step": len(self.differences), "failed": len(self.failed)}
        parts += [f"{count} {label}" for label, count in others.items() if count]
        summary = ", ".join(parts + ["held"] * bool(self.held)) or "in step"
        is_brief = len(self.changes) > _MOST_LISTED and not self.dry_run
        lines = [change.as_text() for change in self.changes if change.action == "conflict" or not is_brief]
        lines += [differing.as_text() for differing in self.differences]
        lines += [each.as_text() for each in (*self.skipped, *self.failed)]
        heading = f"{self.project} ({self.folder}){', dry run' * self.dry_run}: {summary}"
        return "\n  ".join([heading, *lines])


class Reports(Reply):
    results: list[Report]

    def as_text(self) -> str:
        return "\n".join(report.as_text() for report in self.results)
