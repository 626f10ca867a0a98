"""Runs one hook. Whatever happens, the host gets an answer that it accepts, before the deadline."""

from __future__ import annotations

import json
import threading
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from scrubjay.api.errors import Code, Refusal
from scrubjay.hosts.hooks.event import HOST_NAMES, Event, Harness
from scrubjay.hosts.hooks.outcomes import record_outcome
from scrubjay.hosts.hooks.trust import TRUST, trusted_project
from scrubjay.hosts.hooks.workspace import WORKSPACE_FILE, find_workspace

DEADLINE_SECONDS = 5.0
NO_PROJECT = f"No {WORKSPACE_FILE} here names a project. Run `scrubjay hook install --project NAME`."


class Answer(NamedTuple):
    output: str = ""
    # For stderr, which hosts show only when debugging.
    problem: str = ""


def run_hook(
    name: str, harness: str, read_input: Callable[[], bytes], deadline: float = DEADLINE_SECONDS
) -> Answer:
    if harness not in HOST_NAMES:
        return Answer(problem=f"--harness is {harness!r}; give one of {', '.join(HOST_NAMES)}.")
    run = _Run(name, harness, f"The hook gave up after {deadline:g} seconds.")
    worker = threading.Thread(target=run.attempt, args=[read_input], daemon=True)
    worker.start()
    worker.join(deadline)
    text, problem = run.result
    if run.is_on:
        summary = "Gave a briefing." if name == "session-start" else text
        record_outcome(run.root, harness, name, problem or summary, failed=bool(problem))
    if name != "session-start":
        line = " ".join((text or f"Not saved: {problem}").split())
        return Answer(line) if harness == "pi" else Answer(problem=problem)
    if text and harness != "pi":
        text = json.dumps(
            {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": text}}
        )
    return Answer(text, problem)


class _Run:
    def __init__(self, name: str, harness: Harness, late: str) -> None:
        self._name, self._harness = name, harness
        self.root: Path | None = None
        # Where hooks are off or blocked they leave no trace, and `hook status` works out why.
        self.is_on = True
        self.result = "", late

    def attempt(self, read_input: Callable[[], bytes]) -> None:
        try:
            self.result = self._act(Event.parse(self._harness, read_input())), ""
        except Refusal as refusal:
            self.result = "", refusal.message
        except Exception as error:  # Not even a bug may fail the host.
            self.result = "", f"{type(error).__name__}: {error}"

    def _act(self, event: Event) -> str:
        self.is_on = False
        if (workspace := find_workspace(event.folder, event.harness)) is None:
            raise Refusal(Code.NOT_FOUND, NO_PROJECT)
        project_id = trusted_project(workspace)
        self.root, self.is_on = workspace.root, True
        try:
            # Each hook loads only its own half.
            if self._name == "session-start":
                from scrubjay.hosts.hooks.briefing import Briefing

                return Briefing(event, workspace, project_id).as_text()
            from scrubjay.hosts.hooks.saving import save_checkpoint

            return save_checkpoint(event, workspace, project_id)
        except Refusal as refusal:
            if refusal.code == Code.NOT_FOUND and project_id in refusal.message:
                gone = f"The project {workspace.project!r} that you trusted {workspace.root} for is gone."
                raise Refusal(Code.NOT_FOUND, f"{gone} If another has its name now, {TRUST}.") from None
            raise
