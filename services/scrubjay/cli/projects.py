"""The `project` commands that list, describe, share and remove."""

from __future__ import annotations

from typing import Annotated

import typer

from scrubjay.cli import project_folders, routes
from scrubjay.cli.calling import (
    JsonOption,
    ProjectOption,
    WorkspaceOption,
    all_projects,
    call,
    or_default,
)
from scrubjay.cli.output import show, tell
from scrubjay.cli.project_folders import Name, OptionalName, VisibilityOption
from scrubjay.client.home import Home

app = typer.Typer(help="Add, list and remove projects.", no_args_is_help=True)
app.add_typer(project_folders.app)
app.add_typer(routes.app)


@app.command("list")
def list_projects(workspace: WorkspaceOption = None, as_json: JsonOption = False) -> None:
    """List the projects."""
    from scrubjay.api.projects import ProjectResults

    show(ProjectResults(results=list(all_projects(workspace=workspace))), as_json)


@app.command()
def info(name: OptionalName = None, project: ProjectOption = None, as_json: JsonOption = False) -> None:
    """Show what a project holds, with its folder and problems."""
    from scrubjay.api.project_info import PROJECT_INFO
    from scrubjay.cli.dashboard import dashboard

    reply = call(PROJECT_INFO, project=or_default(name or project))
    tell(dashboard(reply), as_json, reply.model_dump(mode="json"))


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
