"""project set-cloud and set-local."""

from __future__ import annotations

import shlex
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, cast

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.calling import JsonOption, WorkspaceOption, call_on
from scrubjay.cli.output import tell
from scrubjay.client.home import Home

if TYPE_CHECKING:
    from scrubjay.api.projects import Project
    from scrubjay.client.sockets import Server

app = typer.Typer()

Name = Annotated[str, typer.Argument(help="The project's name, or workspace/name.")]


@app.command("set-cloud")
def set_cloud(name: Name, workspace: WorkspaceOption = None, as_json: JsonOption = False) -> None:
    """Make a name mean the team server's project, for commands and agents. No note is copied."""
    from scrubjay.client.connection import cloud_server, team_server
    from scrubjay.client.routes import Route, Routes, changing_routes, is_same_name

    name = f"{workspace}/{name}" if workspace and "/" not in name else name
    project = _find(cloud_server, name)
    own_name = project.name.rpartition("/")[2]
    full_name, url = f"{project.workspace}/{own_name}", cloud_server().url
    namesake = None if team_server() else _personal(own_name)
    with changing_routes(Home.from_environment()) as routes:
        routes[:] = [route for route in routes if not is_same_name(route.full_name, full_name)]
        # Only the bare name, when it is typed, takes that name from a personal project.
        is_taken = Routes(routes).named(own_name) or (namesake and not is_same_name(name, own_name))
        routes.append(route := Route(full_name if is_taken else own_name, full_name, project.id, url))
    lines = [f"{route.name} now means the project {full_name} on {url}."]
    if namesake and not is_taken:
        lines.append(f"Your personal {own_name} is untouched. Until `set-local`, call it {namesake.id}.")
    if team_server():
        lines.append("This takes effect where SCRUBJAY_URL is not set, and needs `scrubjay cloud login`.")
    tell("\n".join(lines), as_json)


@app.command("set-local")
def set_local(name: Name, as_json: JsonOption = False) -> None:
    """Undo set-cloud. The team's project is untouched, and no note is copied."""
    from scrubjay.client.routes import Routes, changing_routes

    with changing_routes(Home.from_environment()) as routes:
        if route := Routes(routes).named(name):
            routes.remove(route)
    if route:
        tell(f"{route.name} no longer means the project on {route.url}.", as_json)
    elif _personal(name):
        tell(f"{name} is local already.", as_json)
    else:
        raise Refusal(Code.NOT_FOUND, f"There is no project {name!r}. See `scrubjay project list`.")


def _find(find_server: Callable[[], Server], name: str) -> Project:
    from scrubjay.api.projects import PROJECT, NamedProject

    named = NamedProject.parse({"project": name}).project
    try:
        return cast("Project", call_on(find_server, PROJECT, command="list", project=named).results[0])
    except Refusal as refusal:
        if refusal.code != Code.NOT_FOUND:
            raise
        advice = f"To make it there: scrubjay project add {shlex.quote(name)} FOLDER --cloud"
        raise Refusal(Code.NOT_FOUND, f"On the team server: {refusal.message} {advice}") from None


def _personal(name: str) -> Project | None:
    """A home whose server has never run has no projects, and none is started for the asking."""
    from scrubjay.client.connection import embedded_server

    if not Home.from_environment().key_file.exists():
        return None
    try:
        return _find(embedded_server, name)
    except Refusal as refusal:
        if refusal.code != Code.NOT_FOUND:
            raise
        return None
