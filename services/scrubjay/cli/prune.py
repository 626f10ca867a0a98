"""The `prune` command."""

from __future__ import annotations

import sys
from typing import Annotated

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.calling import JsonOption, call, use_cloud
from scrubjay.cli.output import say, show
from scrubjay.cli.syncing import DryRunOption, NameOption, finish
from scrubjay.cli.team_folders import agrees, chosen, only, team_bindings

app = typer.Typer()


@app.command()
def prune(
    project: NameOption = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Delete from a team project the files that its folder ignores. They stay in the folder."""
    from scrubjay.api.health import RESCAN, Done
    from scrubjay.client.connection import team_server
    from scrubjay.client.sync import one_way

    if not team_server() and not team_bindings().all():
        if not dry_run:
            call(RESCAN, project=project)
        show(Done(message="Nothing to prune: the embedded server drops ignored files by itself."), as_json)
        return

    def confirm(paths: list[str]) -> bool:
        heading = f"{target.folder} ignores these files of {target.project.name}:"
        say("\n  ".join([heading, *paths]), sys.stderr)
        if yes or agrees("Delete them on the server, and so from your teammates' folders?"):
            return True
        raise Refusal(Code.INVALID_ARGUMENT, "Nothing was deleted. To delete these files, add --yes.")

    use_cloud()
    target = only(chosen(project, None))
    finish([one_way.prune(target, confirm, dry_run)], as_json)
