"""`scrubjay install`."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.calling import JsonOption, absolute
from scrubjay.cli.confirming import DryRun, Yes, confirm
from scrubjay.cli.output import say, tell
from scrubjay.cli.stdio import refuse_blank_project
from scrubjay.client.home import Home

if TYPE_CHECKING:
    from scrubjay.api.hosts.known import Host
    from scrubjay.hosts.install.changes import Change

app = typer.Typer()

_HOSTS = (
    "claude-code, claude-desktop, codex, cursor, vscode, gemini, opencode, windsurf, cline or pi. "
    "For any other, generic prints the entry."
)


@app.command()
def install(
    name: Annotated[str, typer.Argument(metavar="HOST", help=_HOSTS)],
    scope: Annotated[
        Literal["user", "project"],
        typer.Option(help="user: your own settings. project: this folder's, to commit and share."),
    ] = "user",
    project: Annotated[str | None, typer.Option("--project", "-p", help="Lock it to one project.")] = None,
    read_only: Annotated[bool, typer.Option("--read-only", help="Offer no tool that writes.")] = False,
    url: Annotated[str | None, typer.Option(help="A team server. Default: SCRUBJAY_URL, if set.")] = None,
    cloud: Annotated[bool, typer.Option("--cloud", help="The team server of the saved login.")] = False,
    file: Annotated[Path | None, typer.Option(help="The settings file, if not the usual one.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Put back what was there before.")] = False,
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: JsonOption = False,
) -> None:
    """Connect an agent, by adding Scrubjay to its host's MCP settings."""
    from scrubjay.api.hosts.entry import entry_for
    from scrubjay.api.hosts.known import host_named
    from scrubjay.hosts.install.advice import entry_warnings, next_steps
    from scrubjay.hosts.install.changes import installing, undoing
    from scrubjay.hosts.install.launch import launch, team_url
    from scrubjay.hosts.install.places import settings_paths

    refuse_blank_project(project)
    host, home, is_shared = host_named(name), Home.from_environment(), scope == "project"
    paths = [absolute(file)] if file else settings_paths(host, is_shared) if host.user_files else []
    if undo and not paths:
        raise Refusal(Code.INVALID_ARGUMENT, "generic only prints, so there is nothing to undo.")
    if undo:
        change, steps = undoing(home, host, paths), []
    else:
        start = launch(is_shared, team_url(url, cloud), project, read_only)
        steps = list(next_steps(host, start, is_shared))
        if project:
            from scrubjay.hosts.install.project_check import check_project

            steps[:0] = check_project(start, project)
        if not paths:
            say(json.dumps({host.servers_field: {"scrubjay": entry_for(host, start)}}, indent=2))
            say("\n".join(["Add this to your agent's MCP settings.", *steps]), sys.stderr)
            return
        change = installing(home, host, paths[0], start)
        steps[:0] = entry_warnings(host, change.file.get(host.entry_keys), is_shared)

    diff, message = change.diff(), _outcome(change, host, undo, dry_run)
    if diff and not (as_json and (yes or dry_run)):
        say(f"{diff}\n", sys.stderr if as_json else sys.stdout)
    if not dry_run:
        confirm(f"This changes {change.file.path}.", yes or not diff)
        change.apply(is_shared)
    steps = [] if dry_run else steps
    reply = {"host": name, "scope": scope, "path": str(change.file.path), "changed": bool(diff)}
    reply |= {"dry_run": dry_run, "diff": diff, "message": message, "next_steps": steps}
    tell("\n".join([message, *steps]), as_json, reply)


def _outcome(change: Change, host: Host, undo: bool, dry_run: bool) -> str:
    path = change.file.path
    if change.file.is_changed:
        if dry_run:
            return "This was a dry run: nothing has changed."
        return (
            f"The install in {path} is undone." if undo else f"Scrubjay is in {path}. --undo takes it back."
        )
    if not undo:
        return f"Scrubjay is in {path} already."
    if change.file.get(host.entry_keys) is None:
        return f"Nothing to undo: {path} has no entry for Scrubjay."
    return f"Nothing to undo: the entry in {path} was not installed from this home, so it stays."
