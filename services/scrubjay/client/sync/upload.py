"""Sends a folder to a project on a team server, once."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.health import Problem
from scrubjay.client.remote import Remote
from scrubjay.client.sync.bindings import Bindings
from scrubjay.client.sync.disk import Disk
from scrubjay.client.sync.engine import Engine
from scrubjay.client.sync.ignore import EVERYTHING, Selection
from scrubjay.client.sync.replica import Policy

SEND_ONLY = Policy(writes_folder=False, sends_deletions=False, removes_ignored=False)


def upload_folder(
    remote: Remote,
    project_id: str,
    folder: Path,
    state_dir: Path,
    progress: Callable[[int, int], None],
    selection: Selection = EVERYTHING,
) -> list[Problem]:
    """Changes nothing in the folder and deletes nothing on the server. Run again, it resumes.

    Calls `progress` with the files done and their total, and returns those that were left out.
    """
    folder = folder.expanduser().resolve()
    bindings = Bindings(state_dir, "team")
    disk = Disk(folder, [state_dir], selection)
    with closing(Engine(remote, project_id, disk, bindings.state_file(project_id), SEND_ONLY)) as engine:
        engine.poll()
        _require_folder(engine)
        bindings.record(project_id, folder)
        total = len(engine.survey([""]).files)
        progress(max(total - engine.waiting(), 0), total)
        while engine.step():
            progress(max(total - engine.waiting(), 0), total)
        _require_folder(engine)
        return engine.status().problems


def _require_folder(engine: Engine) -> None:
    if engine.root_trouble:
        raise Refusal(Code.INVALID_ARGUMENT, f"{engine.root_trouble}. Give a folder that you can read.")
