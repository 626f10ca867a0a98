"""The `project` commands."""

from __future__ import annotations

import os
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli import routes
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
from scrubjay.cli.team_folders import joined_if_empty, require_free
from scrubjay.client.home import Home

if TYPE_CHECKING:
    from scrubjay.api.projects import Project

app = typer.Typer(help="Add, list and remove projects.", no_args_is_help=True)
app.add_typer(routes.app)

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
        if not chooses and joined_if_empty(f"{workspace}/{name}" if workspace else name, folder, as_json):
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
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list what would change.")] = False,
    confirm_deletions: Annotated[
        bool, typer.Option("--confirm-deletions", help="Go on with the deletions that sync is holding.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Look through a project's folder now. On a team server, send what has changed in it."""
    from scrubjay.api.health import RESCAN
    from scrubjay.cli import indexing

    found = list(all_projects(or_default(name or project)))
    if len(found) != 1:
        raise Refusal(Code.INVALID_ARGUMENT, "Say which project: scrubjay project index NAME")
    [named] = found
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
    from scrubjay.cli.indexing import bindings_for
    from scrubjay.client.routes import changing_routes

    [project] = all_projects(name)
    removed = call(REMOVE_PROJECT, project=project.id, delete_notes=delete_notes)
    uploads = bindings_for(project)
    if project.id in uploads.all():
        uploads.drop(project.id)
    if project.location == "team":
        with changing_routes(Home.from_environment()) as saved:
            saved[:] = [route for route in saved if route.id != project.id]
    show(removed, as_json)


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
