"""reset and resync, which follow damage to an index or the loading of a dump."""

from __future__ import annotations

import typer

from scrubjay.cli.calling import JsonOption, ProjectOption, call
from scrubjay.cli.health import show_when_indexed
from scrubjay.cli.output import show
from scrubjay.client.home import Home

app = typer.Typer()


@app.command()
def reset(project: ProjectOption = None, as_json: JsonOption = False) -> None:
    """Drop both indexes and all else that is derived, and rebuild it. Notes, history and keys stay."""
    from scrubjay.api.backups import RESET
    from scrubjay.client.connection import team_server

    if project is None and not team_server():
        _remove_idle_index(Home.from_environment())
    call(RESET, project=project)
    show_when_indexed(project, None, as_json)


@app.command()
def resync(project: ProjectOption = None, as_json: JsonOption = False) -> None:
    """Make every synced folder compare its files afresh, as it must after an older dump is loaded."""
    from scrubjay.api.backups import RESYNC

    show(call(RESYNC, project=project), as_json)


def _remove_idle_index(home: Home) -> None:
    """An index may be so damaged that no server gets past opening it."""
    import shutil
    from contextlib import suppress

    from filelock import FileLock

    # A running server holds the lock, and drops the index itself.
    with suppress(OSError):
        if home.index.exists():
            with FileLock(home.server_lock, blocking=False):
                shutil.rmtree(home.index)
