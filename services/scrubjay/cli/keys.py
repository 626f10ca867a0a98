"""The `key` commands, which are also `cloud api-key`."""

from __future__ import annotations

from typing import Annotated

import typer

from scrubjay.cli.calling import JsonOption, WorkspaceOption, call
from scrubjay.cli.output import show

app = typer.Typer(help="Create, list and revoke API keys.", no_args_is_help=True)


@app.command()
def create(
    name: Annotated[str, typer.Argument(help="What it is for. Revisions and the audit trail show it.")],
    workspace: WorkspaceOption = None,
    projects: Annotated[
        list[str] | None, typer.Option("--project", "-p", help="Only this project. Repeat it for several.")
    ] = None,
    folders: Annotated[
        list[str] | None, typer.Option("--folder", help="Only this folder. Repeat it for several.")
    ] = None,
    read_only: Annotated[bool, typer.Option("--read-only", help="It changes nothing.")] = False,
    expires: Annotated[
        str | None, typer.Option(help="Such as 30d, a date or never. Default: 1 year.")
    ] = None,
    member: Annotated[str | None, typer.Option(help="Its owner, if that is not you.")] = None,
    manage: Annotated[
        bool, typer.Option("--manage", help="For a person: it may manage access, as their role allows.")
    ] = False,
    rate_limit: Annotated[int | None, typer.Option(help="Requests a minute.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Make a key, and show it once."""
    from scrubjay.api.keys import CREATE_KEY

    limits = {"projects": projects, "folders": folders, "read_only": read_only, "rate_limit": rate_limit}
    owner = {"workspace": workspace, "member": member}
    show(call(CREATE_KEY, name=name, expires=expires, manage=manage, **owner, **limits), as_json)


@app.command("list")
def list_keys(
    workspace: WorkspaceOption = None,
    ended_too: Annotated[bool, typer.Option("--all", help="Expired and revoked keys too.")] = False,
    as_json: JsonOption = False,
) -> None:
    """List your keys and, where you are an admin, everyone's."""
    from scrubjay.api.keys import LIST_KEYS

    show(call(LIST_KEYS, workspace=workspace, all=ended_too), as_json)


@app.command()
def revoke(
    key: Annotated[str, typer.Argument(help="Its id, its name, or the key itself.")],
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """End a key, with the keys and share links that it made for its owner."""
    from scrubjay.api.keys import REVOKE_KEY

    show(call(REVOKE_KEY, key=key, workspace=workspace), as_json)
