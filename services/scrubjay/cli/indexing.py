"""Brings a project into step with its folder, or says what that would change, on either kind of server."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from scrubjay.api.errors import Refusal
from scrubjay.api.health import STATUS, FileProblem, Problem, Rescanned
from scrubjay.api.projects import Project
from scrubjay.cli.calling import call, client, use_cloud
from scrubjay.cli.output import say, show
from scrubjay.cli.progress import progress_bars, wait_for_indexing
from scrubjay.cli.team_folders import binding, real, team_folder
from scrubjay.client.connection import team_server
from scrubjay.client.home import Home
from scrubjay.client.sync import policies
from scrubjay.client.sync.bindings import Bindings
from scrubjay.client.sync.disk import disk_of
from scrubjay.client.sync.dry_run import plan
from scrubjay.client.sync.mirror import mirror_folder
from scrubjay.client.sync.one_way import first_upload
from scrubjay.client.sync.replica import MIRROR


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
        left_out = upload(project, to_upload, progress, confirm_deletions) if to_upload else []
        status = wait_for_indexing(project.id, report) if wait else call(STATUS, project=project.id)
    status.projects[0].problems += [FileProblem(**dict(each)) for each in left_out]
    show(status, as_json)


def plan_upload(project: Project, folder: Path, confirm_deletions: bool) -> Rescanned:
    _turn_to(project)
    target = team_folder(project, real(folder))
    with target.borrowed(MIRROR if project.read_only else policies.first_upload(target.account)) as engine:
        return plan(engine, confirm_deletions)


def upload(
    project: Project, folder: Path, progress: Callable[[int, int], None], confirm_deletions: bool
) -> list[Problem]:
    _turn_to(project)
    home = Home.from_environment()
    home.create()
    try:
        if project.read_only:
            disk = disk_of(project, folder, [home.root, home.sync_state])
            return mirror_folder(client(), project, disk, bindings_for(project), progress, confirm_deletions)
        target = binding(project, folder)
        target.progress = progress
        return first_upload(target)
    except (Refusal, KeyboardInterrupt):
        say(f"The upload is incomplete. To go on: {_how_to_go_on(project)}", sys.stderr)
        raise


def _turn_to(project: Project) -> None:
    """An upload also asks about the account and other bindings, in calls that name no project."""
    if project.location == "team":
        use_cloud()
        client.cache_clear()


def _how_to_go_on(project: Project) -> str:
    name = shlex.quote(project.name)
    if is_on_team_server(project):
        return f"scrubjay project index {name}"
    if project.read_only:
        return f"scrubjay project set-cloud {name}, then scrubjay project index {name}"
    return f"scrubjay cloud push --project {name}"
