"""Every command, under one application."""

from __future__ import annotations

from typing import Annotated

import typer

from scrubjay import __version__
from scrubjay.cli import (
    backups,
    cloud,
    doctor,
    health,
    history,
    hooks,
    inspect,
    install,
    keys,
    projects,
    prune,
    remembering,
    run,
    schemas,
    short_forms,
    snapshots,
    teams,
    tidying,
)

app = typer.Typer(
    no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)
app.add_typer(run.app)
app.add_typer(short_forms.app)
app.add_typer(remembering.app)
app.add_typer(health.app)
app.add_typer(doctor.app)
app.add_typer(history.app)
app.add_typer(tidying.app)
app.add_typer(snapshots.app, name="snapshot")
app.add_typer(prune.app)
app.add_typer(backups.app)
app.add_typer(projects.app, name="project")
app.add_typer(inspect.app, name="inspect")
app.add_typer(schemas.app, name="schema")
app.add_typer(teams.app)
app.add_typer(keys.app, name="key")
app.add_typer(cloud.app, name="cloud")
app.add_typer(install.app)
app.add_typer(hooks.app, name="hook")


@app.callback(invoke_without_command=True)
def _options(version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False) -> None:
    """Shared Markdown memory for teams and their AI agents."""
    if version:
        print(f"scrubjay {__version__}")
        raise typer.Exit
