"""The `project` commands."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.calling import JsonOption, ProjectOption, all_projects, call, client, or_default
from scrubjay.cli.output import show
from scrubjay.client.home import Home

if TYPE_CHECKING:
    from scrubjay.api.health import Problem

app = typer.Typer(help="Add, list and remove projects.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The project's name.")]
OptionalName = Annotated[
    str | None, typer.Argument(help="The project's name; the default one when left out.")
]


@app.command()
def add(
    name: Name,
    folder: Annotated[
        Path | None, typer.Argument(help="A folder of notes. Indexing changes none of it.")
    ] = None,
    wait: Annotated[bool, typer.Option(help="Return only when it is indexed and embedded.")] = True,
    default: Annotated[bool, typer.Option("--default", help="Make it the default project.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Add a project. The embedded server keeps the folder in step; a team server gets a copy of it."""
    from scrubjay.api.projects import PROJECT
    from scrubjay.client.connection import team_server

    folder = folder.expanduser().absolute() if folder else None
    to_upload = folder if team_server() else None
    if to_upload and not to_upload.is_dir():
        raise Refusal(Code.NOT_FOUND, f"{to_upload} is not a folder. Check the path.")
    bound = str(folder) if folder and not to_upload else None
    [project] = call(PROJECT, command="create", name=name, path=bound, set_default=default).results
    _index(project.id, to_upload, wait, as_json)


@app.command("list")
def list_projects(as_json: JsonOption = False) -> None:
    """List the projects."""
    from scrubjay.api.projects import ProjectResults

    show(ProjectResults(results=list(all_projects())), as_json)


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
def move(
    name: Name, folder: Annotated[Path, typer.Argument(help="Where it is now.")], as_json: JsonOption = False
) -> None:
    """Bind a project to another folder, such as one that you have moved."""
    from scrubjay.api.projects import BIND_FOLDER

    call(BIND_FOLDER, project=name, path=str(folder.expanduser().absolute()))
    _index(name, None, True, as_json)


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
    _index(found[0].id, to_upload, True, as_json)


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

    show(call(REMOVE_PROJECT, project=name, delete_notes=delete_notes), as_json)


def _index(project: str, to_upload: Path | None, wait: bool, as_json: bool) -> None:
    from scrubjay.api.health import STATUS
    from scrubjay.cli.progress import progress_bars, wait_for_indexing

    left_out: list[Problem] = []
    with progress_bars() as report:
        if to_upload:
            from scrubjay.client.sync.upload import upload_folder

            home = Home.from_environment()
            home.create()
            left_out = upload_folder(
                client(), project, to_upload, home.sync_state, partial(report, "Uploaded")
            )
        status = wait_for_indexing(project, report) if wait else call(STATUS, project=project)
    status.projects[0].problems += left_out
    show(status, as_json)
