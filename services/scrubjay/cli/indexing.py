"""Brings a project into step with its folder, or says what that would change, on either kind of server."""

from __future__ import annotations

import shlex
import shutil
import sys
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from scrubjay.api.errors import Refusal
from scrubjay.api.health import STATUS, Problem, Rescanned
from scrubjay.api.projects import Project
from scrubjay.cli.calling import call, client
from scrubjay.cli.output import say, show
from scrubjay.cli.progress import progress_bars, wait_for_indexing
from scrubjay.client.connection import team_server
from scrubjay.client.home import Home
from scrubjay.client.sync.bindings import Bindings


def is_on_team_server(project: Project) -> bool:
    return project.location == "team" or team_server() is not None


def bindings_for(project: Project) -> Bindings:
    """Of a team server's projects. Nothing that writes to a folder reads those of read-only ones."""
    return Bindings(Home.from_environment().sync_state, "mirror" if project.read_only else "team")


def index(
    project: Project, to_upload: Path | None, wait: bool, as_json: bool, confirm_deletions: bool = False
) -> None:
    with progress_bars() as report:
        progress = partial(report, "Uploaded")
        left_out = _upload(project, to_upload, progress, confirm_deletions) if to_upload else []
        status = wait_for_indexing(project.id, report) if wait else call(STATUS, project=project.id)
    status.projects[0].problems += left_out
    show(status, as_json)


def plan_upload(project: Project, folder: Path, confirm_deletions: bool) -> Rescanned:
    from scrubjay.client.sync.disk import disk_of
    from scrubjay.client.sync.dry_run import plan
    from scrubjay.client.sync.engine import Engine
    from scrubjay.client.sync.replica import MIRROR
    from scrubjay.client.sync.upload import SEND_ONLY

    state_file = bindings_for(project).state_file(project.id)
    disk = disk_of(project, folder, [state_file.parent])
    # The engine records what it learns, so it is given a copy.
    with TemporaryDirectory() as scratch:
        for file in state_file.parent.glob(f"{state_file.name}*"):
            shutil.copy(file, scratch)
        policy = MIRROR if project.read_only else SEND_ONLY
        with closing(Engine(client(), project.id, disk, Path(scratch, state_file.name), policy)) as engine:
            return plan(engine, confirm_deletions)


def _upload(
    project: Project, folder: Path, progress: Callable[[int, int], None], confirm_deletions: bool
) -> list[Problem]:
    from scrubjay.client.sync.disk import disk_of
    from scrubjay.client.sync.mirror import mirror_folder
    from scrubjay.client.sync.upload import upload_folder

    home = Home.from_environment()
    home.create()
    disk = disk_of(project, folder, [home.root, home.sync_state])
    try:
        if project.read_only:
            return mirror_folder(client(), project, disk, bindings_for(project), progress, confirm_deletions)
        return upload_folder(client(), project.id, folder, home.sync_state, progress, disk.selection)
    except (Refusal, KeyboardInterrupt):
        again = f"scrubjay project index {shlex.quote(project.name)}"
        say(f"The upload is incomplete. To go on: {again}", sys.stderr)
        raise
