"""Runs one hook. Whatever happens, the host gets an answer that it accepts, before the deadline."""

from __future__ import annotations

import json
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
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
    run = _Run(name, harness, deadline)
    worker = threading.Thread(target=run.attempt, args=[read_input], daemon=True)
    worker.start()
    worker.join(deadline)
    text, problem = run.result
    if problem and run.fall_back:
        with suppress(Exception):  # Not even a damaged copy may keep the failure from being recorded.
            text = run.fall_back()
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
    def __init__(self, name: str, harness: Harness, deadline: float) -> None:
        self._name, self._harness = name, harness
        self.root: Path | None = None
        # Where hooks are off or blocked they leave no trace, and `hook status` works out why.
        self.is_on = True
        self.result = "", f"The hook gave up after {deadline:g} seconds."
        self._due = time.monotonic() + deadline
        # What to say if the server gives no answer. A refusal is an answer.
        self.fall_back: Callable[[], str] | None = None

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
        if self._name == "session-start" and _is_second_briefing(event):
            return ""
        self.root, self.is_on = workspace.root, True
        try:
            # Each hook loads only its own half.
            if self._name == "session-start":
                from scrubjay.hosts.hooks.briefing import briefing, briefing_from_home

                if not event.query:
                    self.fall_back = partial(briefing_from_home, event, workspace, project_id)
                return briefing(event, workspace, project_id, self._due)
            from scrubjay.hosts.hooks.saving import save_checkpoint

            return save_checkpoint(event, workspace, project_id)
        except Refusal as refusal:
            if refusal.code != Code.UNAVAILABLE:
                self.fall_back = None
            if refusal.code == Code.NOT_FOUND and project_id in refusal.message:
                gone = f"The project {workspace.project!r} that you trusted {workspace.root} for is gone."
                raise Refusal(Code.NOT_FOUND, f"{gone} If another has its name now, {TRUST}.") from None
            raise


def _is_second_briefing(event: Event) -> bool:
    """Claude Code sets the variable only for a plugin's hooks."""
    if event.harness != "claude" or not (plugin := os.environ.get("CLAUDE_PLUGIN_ROOT")):
        return False
    from scrubjay.hosts.hooks.wiring import is_our_plugin, settings_give_briefing

    # Another plugin may have started this Claude Code, which then inherits the variable.
    return is_our_plugin(Path(plugin)) and settings_give_briefing(event.folder)
