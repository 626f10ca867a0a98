"""The `prune` command."""

from __future__ import annotations

import sys

import typer

from scrubjay.cli.calling import JsonOption, call, use_cloud
from scrubjay.cli.confirming import DryRun, Yes, confirm
from scrubjay.cli.output import say, tell
from scrubjay.cli.team_folders import chosen, only, team_bindings
from scrubjay.cli.transfers import NameOption, finish

app = typer.Typer()


@app.command()
def prune(
    project: NameOption = None,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: JsonOption = False,
) -> None:
    """Delete from a team project the files that its folder ignores. They stay in the folder."""
    from scrubjay.api.health import RESCAN
    from scrubjay.client.connection import team_server
    from scrubjay.client.sync import one_way

    if not team_server() and not team_bindings().all():
        if not dry_run:
            call(RESCAN, project=project)
        tell("Nothing to prune: the embedded server drops ignored files by itself.", as_json)
        return

    def ask(paths: list[str]) -> bool:
        heading = f"{target.folder} ignores these files of {target.project.name}:"
        say("\n  ".join([heading, *paths]), sys.stderr)
        confirm("They would be deleted on the server, and so from your teammates' folders.", yes)
        return True

    use_cloud()
    target = only(chosen(project, None))
    finish([one_way.prune(target, ask, dry_run)], as_json)
