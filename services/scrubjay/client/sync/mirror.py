"""Brings a read-only project on a team server into step with its folder, once."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.health import Problem
from scrubjay.api.projects import Project
from scrubjay.client.remote import Remote
from scrubjay.client.sync.bindings import Bindings
from scrubjay.client.sync.disk import Disk, View
from scrubjay.client.sync.engine import Engine
from scrubjay.client.sync.locks import only_sync
from scrubjay.client.sync.replica import MIRROR


def mirror_folder(
    remote: Remote,
    project: Project,
    disk: Disk,
    bindings: Bindings,
    progress: Callable[[int, int], None],
    confirm_deletions: bool = False,
) -> list[Problem]:
    """Needs no earlier state, so a fresh checkout will do. Returns the files that were left out."""
    state_file, policy = bindings.state_file(project.id), replace(MIRROR, transfers_at_once=8)
    with (
        only_sync(state_file, lambda: None),
        closing(Engine(remote, project.id, disk, state_file, policy)) as engine,
    ):
        engine.poll()
        _require_no_hold(engine)
        if not confirm_deletions and bindings.all().get(project.id) != disk.root:
            _require_likeness(engine, project)
        bindings.record(project.id, disk.root)
        total = len(engine.survey([""]).files)
        while engine.step():
            progress(max(total - engine.waiting(), 0), total)
        engine.rescan(confirm_deletions)
        _require_no_hold(engine)
        return engine.status().problems


def _require_no_hold(engine: Engine) -> None:
    if engine.root_trouble:
        raise Refusal(Code.INVALID_ARGUMENT, f"{engine.root_trouble}. Give a folder that you can read.")
    if reasons := engine.replica.verdict.reasons:
        advice = "Check the folder, or add --confirm-deletions."
        raise Refusal(Code.INVALID_ARGUMENT, f"Files were not removed: {'; '.join(reasons)}. {advice}")


def _require_likeness(engine: Engine, project: Project) -> None:
    """A mistyped folder would replace the project with files that were never meant for the team."""
    disk, bases = engine.replica.disk, engine.replica.state.bases.values()
    view = View(disk)
    if bases and not any(view.entries(base.path) for base in bases):
        message = f"{disk.root} has none of the {len(bases)} files of {project.name}."
        raise Refusal(Code.INVALID_ARGUMENT, f"{message} Check the folder, or add --confirm-deletions.")
