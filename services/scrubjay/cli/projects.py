"""The `project` commands."""

from __future__ import annotations

import os
import shlex
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.calling import (
    JsonOption,
    ProjectOption,
    WorkspaceOption,
    absolute,
    all_projects,
    call,
    or_default,
    use_cloud,
)
from scrubjay.cli.output import say, show
from scrubjay.cli.team_folders import binding, joined_if_empty, require_free
from scrubjay.client.home import Home

if TYPE_CHECKING:
    from scrubjay.api.health import Problem
    from scrubjay.api.projects import Project

app = typer.Typer(help="Add, list and remove projects.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The project's name.")]
OptionalName = Annotated[
    str | None, typer.Argument(help="The project's name; the default one when left out.")
]
VisibilityOption = Annotated[
    str | None, typer.Option(help="workspace, or private: only admins and those it is shared with see it.")
]


@app.command()
def add(
    name: Name,
    folder: Annotated[
        Path | None, typer.Argument(help="A folder of notes. Indexing changes none of it.")
    ] = None,
    wait: Annotated[bool, typer.Option(help="Return only when it is indexed and embedded.")] = True,
    default: Annotated[bool, typer.Option("--default", help="Make it the default project.")] = False,
    visibility: VisibilityOption = None,
    workspace: WorkspaceOption = None,
    cloud: Annotated[bool, typer.Option("--cloud", help="Add it on the server of `cloud login`.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Add a project. The embedded server keeps the folder in step; with a team server, `cloud sync` does."""
    from scrubjay.api.projects import PROJECT
    from scrubjay.client.connection import team_server

    folder = absolute(folder) if folder else None
    if cloud:
        use_cloud()
    to_upload = None
    if folder and (cloud or team_server()):
        if joined_if_empty(f"{workspace}/{name}" if workspace else name, folder, as_json):
            return
        to_upload = require_free(_existing(folder))
    bound = str(folder) if folder and not to_upload else None
    is_new = bound and not os.path.lexists(bound)
    where = {"name": name, "path": bound, "workspace": workspace}
    [created] = call(PROJECT, command="create", set_default=default, visibility=visibility, **where).results
    project = cast("Project", created)
    if is_new:
        undo = f"If you meant another: scrubjay project move {shlex.quote(name)} FOLDER"
        say(f"{folder} did not exist, so a new, empty folder was made there. {undo}", sys.stderr)
    _index(project, to_upload, wait, as_json)


@app.command("list")
def list_projects(workspace: WorkspaceOption = None, as_json: JsonOption = False) -> None:
    """List the projects."""
    from scrubjay.api.projects import ProjectResults

    show(ProjectResults(results=list(all_projects(workspace=workspace))), as_json)


@app.command()
def info(name: OptionalName = None, project: ProjectOption = None, as_json: JsonOption = False) -> None:
    """Show a project's size, folder and problems."""
    from scrubjay.api.health import STATUS

    show(call(STATUS, project=or_default(name or project)), as_json)


@app.command()
def default(name: Name, as_json: JsonOption = False) -> None:
    """Choose the project that commands use without --project."""
    from scrubjay.api.projects import DEFAULT_PROJECT

    show(call(DEFAULT_PROJECT, project=name), as_json)


@app.command()
def share(
    name: Name,
    add: Annotated[list[str] | None, typer.Option("--with", help="A member who may see it.")] = None,
    remove: Annotated[list[str] | None, typer.Option("--without", help="One who no longer may.")] = None,
    visibility: VisibilityOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show or change who sees a project."""
    from scrubjay.api.accounts import SHARE_PROJECT

    show(call(SHARE_PROJECT, project=name, add=add, remove=remove, visibility=visibility), as_json)


@app.command()
def move(
    name: Name, folder: Annotated[Path, typer.Argument(help="Where it is now.")], as_json: JsonOption = False
) -> None:
    """Bind a project to another folder, such as one that you have moved."""
    from scrubjay.api.projects import BIND_FOLDER
    from scrubjay.client.connection import team_server

    folder = _existing(absolute(folder))
    [project] = all_projects(name)
    if not team_server():
        call(BIND_FOLDER, project=project.id, path=str(folder))
    _index(project, folder if team_server() else None, True, as_json)


@app.command()
def index(
    name: OptionalName = None,
    project: ProjectOption = None,
    confirm_deletions: Annotated[
        bool, typer.Option("--confirm-deletions", help="Go on with the deletions that sync is holding.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Look through a project's folder now. On a team server, send what an interrupted `add` left out."""
    from scrubjay.api.health import RESCAN
    from scrubjay.client.connection import team_server
    from scrubjay.client.sync.bindings import Bindings

    found = list(all_projects(or_default(name or project)))
    if len(found) != 1:
        raise Refusal(Code.INVALID_ARGUMENT, "Say which project: scrubjay project index NAME")
    call(RESCAN, project=found[0].id, confirm_deletions=confirm_deletions)
    uploaded = Bindings(Home.from_environment().sync_state, "team").all()
    to_upload = uploaded.get(found[0].id) if team_server() else None
    _index(found[0], to_upload, True, as_json)


@app.command()
def remove(
    name: Name,
    delete_notes: Annotated[
        bool, typer.Option("--delete-notes", help="Needed when no bound folder keeps the notes.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Remove a project with its history. A bound folder is left as it is."""
    from scrubjay.api.projects import REMOVE_PROJECT
    from scrubjay.client.sync.bindings import Bindings

    [project] = all_projects(name)
    removed = call(REMOVE_PROJECT, project=project.id, delete_notes=delete_notes)
    uploads = Bindings(Home.from_environment().sync_state, "team")
    if project.id in uploads.all():
        uploads.drop(project.id)
    show(removed, as_json)


def _existing(folder: Path) -> Path:
    if not folder.is_dir():
        raise Refusal(Code.NOT_FOUND, f"{folder} is not a folder. Check the path.")
    return folder


def _index(project: Project, to_upload: Path | None, wait: bool, as_json: bool) -> None:
    from scrubjay.api.health import STATUS
    from scrubjay.cli.progress import progress_bars, wait_for_indexing

    with progress_bars() as report:
        left_out = _upload(project, to_upload, partial(report, "Uploaded")) if to_upload else []
        status = wait_for_indexing(project.id, report) if wait else call(STATUS, project=project.id)
    status.projects[0].problems += left_out
    show(status, as_json)


def _upload(project: Project, folder: Path, progress: Callable[[int, int], None]) -> list[Problem]:
    from scrubjay.client.connection import team_server
    from scrubjay.client.sync.one_way import first_upload

    target = binding(project, folder)
    target.progress = progress
    try:
        return first_upload(target)
    except (Refusal, KeyboardInterrupt):
        command = "project index" if team_server() else "cloud push --project"
        say(f"The upload is incomplete. To go on: scrubjay {command} {shlex.quote(project.name)}", sys.stderr)
        raise
