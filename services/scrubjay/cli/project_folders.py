"""project add, move and index: the commands that take in a folder."""

from __future__ import annotations

import os
import shlex
import sys
from contextlib import suppress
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
    not_blank,
    use_cloud,
    visible,
)
from scrubjay.cli.choosing import one_project
from scrubjay.cli.confirming import DryRun
from scrubjay.cli.output import say, show
from scrubjay.cli.syncing import sync
from scrubjay.cli.team_folders import require_free

if TYPE_CHECKING:
    from scrubjay.api.projects import Project

app = typer.Typer()

Name = Annotated[str, typer.Argument(help="The project's name.")]
OptionalName = Annotated[
    str | None, typer.Argument(callback=not_blank, help="The project's name; the default one when left out.")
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
    read_only: Annotated[
        bool, typer.Option("--read-only", help="The folder belongs to something else: refuse every write.")
    ] = False,
    include: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="Take only files that match. Repeatable.")
    ] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="Leave out what matches. Repeatable.")
    ] = None,
    visibility: VisibilityOption = None,
    workspace: WorkspaceOption = None,
    cloud: Annotated[bool, typer.Option("--cloud", help="Add it on the server of `cloud login`.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Add a project. The embedded server keeps the folder in step; with a team server, `cloud sync` does."""
    from scrubjay.api.projects import PROJECT
    from scrubjay.cli import indexing
    from scrubjay.client.connection import team_server

    if (chooses := read_only or include or exclude) and not folder:
        raise Refusal(Code.INVALID_ARGUMENT, "--read-only, --include and --exclude need a FOLDER.")
    folder = absolute(folder) if folder else None
    if cloud:
        use_cloud()
    to_upload = None
    if folder and (cloud or team_server()):
        if not chooses and _joined_if_empty(f"{workspace}/{name}" if workspace else name, folder, as_json):
            return
        to_upload = _existing(folder) if read_only else require_free(_existing(folder))
    bound = str(folder) if folder and not to_upload else None
    is_new = bound and not os.path.lexists(bound)
    where = {"name": name, "path": bound, "workspace": workspace}
    how = {"visibility": visibility, "read_only": read_only, "include": include, "exclude": exclude}
    [created] = call(PROJECT, command="create", set_default=default, **where, **how).results
    project = cast("Project", created)
    if is_new:
        undo = f"If you meant another: scrubjay project move {shlex.quote(name)} FOLDER"
        say(f"{folder} did not exist, so a new, empty folder was made there. {undo}", sys.stderr)
    indexing.index(project, to_upload, wait, as_json)


@app.command()
def move(
    name: Name, folder: Annotated[Path, typer.Argument(help="Where it is now.")], as_json: JsonOption = False
) -> None:
    """Bind a project to another folder, such as one that you have moved."""
    from scrubjay.api.projects import BIND_FOLDER
    from scrubjay.cli import indexing

    folder = _existing(absolute(folder))
    [project] = all_projects(name)
    if not (is_uploaded := indexing.is_on_team_server(project)):
        call(BIND_FOLDER, project=project.id, path=str(folder))
    indexing.index(project, folder if is_uploaded else None, True, as_json)


@app.command()
def index(
    name: OptionalName = None,
    folder: Annotated[
        Path | None, typer.Argument(help="For a team server: the folder, if this home does not know it.")
    ] = None,
    project: ProjectOption = None,
    dry_run: DryRun = False,
    confirm_deletions: Annotated[
        bool, typer.Option("--confirm-deletions", help="Go on with the deletions that sync is holding.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Look through a project's folder now. On a team server, send what has changed in it."""
    from scrubjay.api.health import RESCAN
    from scrubjay.cli import indexing

    named = one_project(name or project)
    to_upload = _folder_to_upload(named, folder)
    if to_upload and dry_run:
        show(indexing.plan_upload(named, to_upload, confirm_deletions), as_json)
        return
    if not to_upload:
        scanned = call(RESCAN, project=named.id, confirm_deletions=confirm_deletions, dry_run=dry_run)
        if dry_run:
            show(scanned, as_json)
            return
    indexing.index(named, to_upload, True, as_json, confirm_deletions)


def _joined_if_empty(name: str, folder: Path, as_json: bool) -> bool:
    """Downloads a project that exists already, unless that would mix the folder's own files into it."""
    if not (project := visible(name)):
        return False
    with suppress(OSError):
        if any(not entry.name.startswith(".") for entry in folder.iterdir()):
            command = shlex.join(["scrubjay", "cloud", "sync", "--project", project.name, str(folder)])
            cause = f"The project {project.name} already exists, and {folder} is not empty."
            raise Refusal(Code.ALREADY_EXISTS, f"{cause} To sync the two, run `{command}`.")
    sync(folder, project.id, as_json=as_json)
    return True


def _folder_to_upload(project: Project, given: Path | None) -> Path | None:
    from scrubjay.cli.indexing import bindings_for, is_on_team_server

    name = shlex.quote(project.name)
    if not is_on_team_server(project):
        if given and absolute(given).resolve() != Path(project.path or ""):
            advice = f"To change that: scrubjay project move {name} FOLDER"
            raise Refusal(
                Code.INVALID_ARGUMENT, f"{name} is bound to {project.path or 'no folder'}. {advice}"
            )
        return None
    folder = _existing(absolute(given)) if given else bindings_for(project).all().get(project.id)
    if project.read_only and not (folder or project.path):
        raise Refusal(Code.INVALID_ARGUMENT, f"Say where its folder is: scrubjay project index {name} FOLDER")
    return folder


def _existing(folder: Path) -> Path:
    if not folder.is_dir():
        raise Refusal(Code.NOT_FOUND, f"{folder} is not a folder. Check the path.")
    return folder
