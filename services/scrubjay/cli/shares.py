"""The `cloud share` commands."""

from __future__ import annotations

from typing import Annotated

import typer

from scrubjay.cli.calling import JsonOption, ProjectOption, WorkspaceOption, call, or_default
from scrubjay.cli.output import show

app = typer.Typer(help="Show one note to anyone who has its link.", no_args_is_help=True)

ShareId = Annotated[str, typer.Argument(metavar="ID", help="From `cloud share list`.")]
Expires = Annotated[str | None, typer.Option(help="Such as 7d, a date or never.")]


@app.command()
def create(
    identifier: Annotated[str, typer.Argument(help="The note's path, title or permalink.")],
    project: ProjectOption = None,
    expires: Expires = None,
    as_json: JsonOption = False,
) -> None:
    """Make a link, and show it once. It lasts 30 days unless you say otherwise."""
    from scrubjay.api.shares import CREATE_SHARE

    project = or_default(project, identifier)
    show(call(CREATE_SHARE, identifier=identifier, project=project, expires=expires), as_json)


@app.command("list")
def list_shares(
    project: ProjectOption = None,
    workspace: WorkspaceOption = None,
    ended_too: Annotated[bool, typer.Option("--all", help="Expired and revoked links too.")] = False,
    as_json: JsonOption = False,
) -> None:
    """List your links and, where you are an admin, everyone's."""
    from scrubjay.api.shares import LIST_SHARES

    show(call(LIST_SHARES, project=project, workspace=workspace, all=ended_too), as_json)


@app.command()
def disable(share_id: ShareId, workspace: WorkspaceOption = None, as_json: JsonOption = False) -> None:
    """Turn a link off for now."""
    _set(share_id, workspace, as_json, state="disabled")


@app.command()
def enable(
    share_id: ShareId, expires: Expires = None, workspace: WorkspaceOption = None, as_json: JsonOption = False
) -> None:
    """Turn a link on again, or change when it expires."""
    _set(share_id, workspace, as_json, state="active", expires=expires)


@app.command()
def revoke(share_id: ShareId, workspace: WorkspaceOption = None, as_json: JsonOption = False) -> None:
    """End a link for good."""
    _set(share_id, workspace, as_json, state="revoked")


def _set(share_id: str, workspace: str | None, as_json: bool, **changes: str | None) -> None:
    from scrubjay.api.shares import SET_SHARE

    show(call(SET_SHARE, id=share_id, workspace=workspace, **changes), as_json)
