"""The `cloud` commands, which act on the team server."""

from __future__ import annotations

import typer

from scrubjay.cli import keys, shares, teams

app = typer.Typer(help="Work with a team server.", no_args_is_help=True)
workspace = typer.Typer(help="List your workspaces, and choose the usual one.", no_args_is_help=True)
workspace.command("list")(teams.list_workspaces)
app.add_typer(workspace, name="workspace")
app.add_typer(keys.app, name="api-key")
app.add_typer(shares.app, name="share")
