"""The `cloud` commands, which act on the team server."""

from __future__ import annotations

from dataclasses import replace

import typer

from scrubjay.cli import copying, history, keys, login, shares, snapshots, syncing, teams
from scrubjay.cli.calling import JsonOption, call_on, use_cloud
from scrubjay.cli.output import show

app = typer.Typer(help="Work with a team server.", no_args_is_help=True, callback=use_cloud)
workspace = typer.Typer(help="List your workspaces, and choose the usual one.", no_args_is_help=True)
workspace.command("list")(teams.list_workspaces)
app.add_typer(login.app)
app.add_typer(syncing.app)
app.add_typer(copying.app)
app.add_typer(workspace, name="workspace")
app.add_typer(keys.app, name="api-key")
app.add_typer(shares.app, name="share")
app.add_typer(snapshots.app, name="snapshot")
app.command("undo")(history.undo)
app.command("restore")(snapshots.restore_from)


@workspace.command("set-default")
def set_default_workspace(name: teams.WorkspaceName, as_json: JsonOption = False) -> None:
    """Choose the workspace that a bare project name means, for the saved login."""
    from scrubjay.api.accounts import WHOAMI
    from scrubjay.client.connection import choose_workspace, cloud_server

    # Not asked from within the last choice, which may be gone.
    account = call_on(lambda: replace(cloud_server(), workspace=""), WHOAMI, workspace=name)
    choose_workspace(account.workspace)
    show(account, as_json)
