"""`cloud sync`, once or watching, and `cloud unbind`."""

from __future__ import annotations

import logging
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli import team_folders
from scrubjay.cli.calling import JsonOption
from scrubjay.cli.confirming import agrees
from scrubjay.cli.output import say, tell
from scrubjay.cli.team_folders import binding, chosen, only, real, team_bindings
from scrubjay.cli.transfers import Folder, NameOption, finish, running

if TYPE_CHECKING:
    from scrubjay.client.sync.report import Report
    from scrubjay.client.sync.team import TeamFolder

app = typer.Typer()

_STOP_SECONDS = 3.0


@app.command()
def sync(
    folder: Folder = None,
    project: NameOption = None,
    watch: Annotated[bool, typer.Option("--watch", help="Keep in step until interrupted.")] = False,
    confirm_deletions: Annotated[
        bool, typer.Option("--confirm-deletions", help="Go on with the deletions that sync is holding.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Bring folders and their team projects into step, in both directions."""

    def find() -> list[TeamFolder]:
        targets = chosen(project, folder)
        if confirm_deletions:
            only(targets)
        # A bound folder that is missing may be an unmounted drive, so it is not made again.
        if folder and project and team_bindings().all().get(targets[0].project.id) != targets[0].folder:
            return [binding(targets[0].project, folder, create=True)]
        return targets

    def confirm(reasons: str) -> bool:
        return confirm_deletions or agrees(f"{reasons} Delete them on the other side too?")

    if watch:
        _watch(find, confirm, as_json)
    else:
        targets = find()
        sync_one = _sync_once if len(targets) == 1 else _sync_among_others
        finish([sync_one(target, confirm) for target in targets], as_json)


@app.command()
def unbind(
    folder: Annotated[Path, typer.Argument(help="A folder that `cloud sync` keeps in step.")],
    as_json: JsonOption = False,
) -> None:
    """Stop syncing a folder. Its files and its project stay as they are."""

    folder, bound = real(folder), team_bindings().all()
    if not (projects := [project_id for project_id, place in bound.items() if place == folder]):
        others = f" These are: {', '.join(map(str, bound.values()))}." if bound else ""
        raise Refusal(Code.NOT_FOUND, f"{folder} is not bound to a team project.{others}")
    for project_id in projects:
        team_folders.unbind(project_id)
    tell(f"{folder} is no longer synced.", as_json)


def _sync_once(target: TeamFolder, confirm: Callable[[str], bool]) -> Report:
    with running(target) as end_progress:

        def ask(reasons: str) -> bool:
            end_progress()
            return confirm(reasons)

        return target.sync(ask)


def _sync_among_others(target: TeamFolder, confirm: Callable[[str], bool]) -> Report:
    """One folder's refusal stops no other."""
    from scrubjay.api.health import Problem
    from scrubjay.client.sync.report import Report

    try:
        return _sync_once(target, confirm)
    except Refusal as refusal:
        failed = [Problem(file_path=".", reason=refusal.message)]
        return Report(project=target.project.name, folder=str(target.folder), failed=failed)


def _watch(find: Callable[[], list[TeamFolder]], confirm: Callable[[str], bool], as_json: bool) -> None:
    from scrubjay.client.sync.following import follow, outlasting

    # The worker's failures are printed below, with a server's words made safe for the terminal.
    logging.getLogger("scrubjay.client.sync.worker").disabled = True
    signal.signal(signal.SIGTERM, lambda *_: _stop(0))
    signal.signal(signal.SIGINT, lambda *_: _stop(130))
    warn = partial(say, stream=sys.stderr)
    with closing(follow(outlasting(find, warn), confirm, warn)) as reports:
        for report in reports:
            say(report.model_dump_json() if as_json else report.as_text())
            if report.held:
                warn(report.held)
    raise typer.Exit(1)


def _stop(status: int) -> None:
    """A batch that waits on a slow server is abandoned, which sync survives as it does a kill."""
    deadline = threading.Timer(_STOP_SECONDS, os._exit, [status])
    deadline.daemon = True
    deadline.start()
    sys.exit(status)
