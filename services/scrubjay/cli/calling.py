"""What commands share: three options, paths, the project meant, and a call to the server."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.output import note

if TYPE_CHECKING:
    from scrubjay.api.base import A, Operation, R
    from scrubjay.api.projects import Project
    from scrubjay.client.sdk import Client
    from scrubjay.client.sockets import Server


def not_blank(param: typer.CallbackParam, value: str | None) -> str | None:
    """A script's unset variable must not come to mean the default project, or every one."""
    if value is not None and not value.strip():
        raise Refusal(Code.INVALID_ARGUMENT, f"{param.opts[0]} is empty. Give a name, or leave it out.")
    return value


ProjectOption = Annotated[
    str | None, typer.Option("--project", "-p", callback=not_blank, help="A project's name.")
]
WorkspaceOption = Annotated[
    str | None, typer.Option("--workspace", "-w", callback=not_blank, help="A workspace's name.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


_AGENT = "command line"
_is_for_cloud = ContextVar("is_for_cloud", default=False)


def use_cloud() -> None:
    """Sends this command's calls to the team server, never to the embedded one."""
    _is_for_cloud.set(True)


@cache
def client() -> Client:
    from scrubjay.client.connecting import connect
    from scrubjay.client.connection import cloud_server
    from scrubjay.client.sdk import Client

    if _is_for_cloud.get():
        return Client(agent=_AGENT, find_server=cloud_server)
    return connect(agent=_AGENT)


def call(operation: Operation[A, R], **arguments: object) -> R:
    return client().call(operation, operation.arguments.parse(arguments))


def call_on(find_server: Callable[[], Server], operation: Operation[A, R], **arguments: object) -> R:
    """One call to that server, wherever this command's others go."""
    from scrubjay.client.sdk import Client

    with Client(agent=_AGENT, find_server=find_server) as once:
        return once.call(operation, operation.arguments.parse(arguments))


def all_projects(name: str | None = None, workspace: str | None = None) -> Iterator[Project]:
    from scrubjay.api.projects import PROJECT, Project

    if name == "":
        raise Refusal(Code.INVALID_ARGUMENT, "The project's name is empty. See `scrubjay project list`.")
    for page in itertools.count(1):
        listed = call(PROJECT, command="list", project=name, workspace=workspace, page=page)
        for warning in listed.warnings if page == 1 and not name else ():
            note(warning)
        yield from (project for project in listed.results if isinstance(project, Project))
        if not listed.has_more:
            return


def visible(name: str) -> Project | None:
    try:
        return next(all_projects(name))
    except Refusal as refusal:
        if refusal.code != Code.NOT_FOUND:
            raise
        return None


def absolute(folder: Path) -> Path:
    """The server has a working folder of its own."""
    try:
        return folder.expanduser().absolute()
    except RuntimeError:
        # `~name` is no user's home, so it is a name like any other.
        return folder.absolute()


def or_default(project: str | None, identifier: str | None = None) -> str | None:
    """A person at a terminal has a default project. An agent does not, lest it write to the wrong one."""
    from scrubjay.client.side_by_side import SideBySide

    if not project and isinstance(side_by_side := client(), SideBySide):
        return side_by_side.default_project(identifier or "")
    return (
        project
        or _project_of_url(identifier or "")
        or next((each.id for each in all_projects() if each.is_default), None)
    )


def _project_of_url(identifier: str) -> str | None:
    """What a memory:// URL starts with, when that is a project and not a folder."""
    from scrubjay.client.routes import projects_in_url

    return next((name for name in projects_in_url(identifier) if name and visible(name)), None)
