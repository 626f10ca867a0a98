"""Whether a host's hooks act in a folder, and if not, why. No server is asked."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

from pydantic import Field

from scrubjay.api.base import Reply
from scrubjay.api.errors import Refusal
from scrubjay.hosts.hooks.event import HOST_NAMES, Harness
from scrubjay.hosts.hooks.memory import server_of
from scrubjay.hosts.hooks.outcomes import last_failure, last_run
from scrubjay.hosts.hooks.running import NO_PROJECT
from scrubjay.hosts.hooks.trust import describe_server, trusted_project
from scrubjay.hosts.hooks.wiring import installed_by
from scrubjay.hosts.hooks.workspace import find_workspace


class Outcome(Reply):
    at: str
    event: str
    message: str

    def as_text(self) -> str:
        return f"{self.at} {self.event}: {self.message}"


class HookStatus(Reply):
    harness: Harness
    state: Literal["on", "off", "blocked"] = "off"
    reason: str = NO_PROJECT
    workspace: str | None = None
    project: str | None = None
    server: str | None = None
    trusted: bool = False
    installed_by: list[str] = Field(default_factory=list)
    last_run: Outcome | None = None
    last_failure: Outcome | None = None

    def as_text(self) -> str:
        facts = {
            "workspace": self.workspace,
            "project": self.project and f"{self.project} on {describe_server(self.server or '')}",
            "installed by": ", ".join(self.installed_by),
            "last run": self.last_run and self.last_run.as_text(),
            "last failure": self.last_failure and self.last_failure.as_text(),
        }
        heading = f"{HOST_NAMES[self.harness]}: {self.state}. {self.reason}"
        return "\n".join([heading, *(f"  {name}: {fact}" for name, fact in facts.items() if fact)])


class HookStatuses(Reply):
    results: list[HookStatus]

    def as_text(self) -> str:
        return "\n".join(each.as_text() for each in self.results)


def status_of(harness: Harness, folder: Path) -> HookStatus:
    status, root = HookStatus(harness=harness), None
    try:
        if workspace := find_workspace(folder, harness):
            root = workspace.root
            status.workspace, status.project = str(root), workspace.project
            status.server = server_of(workspace.project) or None
            status.trusted = bool(trusted_project(workspace))
        status.installed_by = installed_by(harness, folder)
    except Refusal as refusal:
        status.state, status.reason = "blocked", refusal.message
    run, failure = last_run(root, harness), last_failure(root, harness)
    status.last_run = Outcome(**run) if run else None
    status.last_failure = Outcome(**failure) if failure else None
    if status.trusted and status.state != "blocked":
        # Pi may load the extension from anywhere, and asks through it.
        if status.installed_by or harness == "pi":
            status.state, status.reason = "on", "The workspace names a project, and you have trusted it."
        else:
            status.reason = "The workspace is trusted, but the hooks are not installed."
        if not status.installed_by:
            status.reason += " They run only if Pi loads the extension." * (harness == "pi")
            status.reason += f" To install them, run `scrubjay hook install --harness {harness}`."
    return status
