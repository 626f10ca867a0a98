"""The `scrubjay` command. Each command imports what it needs when it runs, so that all start quickly."""

from __future__ import annotations

import sys
from typing import Annotated

import typer

from scrubjay import __version__
from scrubjay.api.errors import Refusal
from scrubjay.cli import health, projects, run, short_forms
from scrubjay.cli.output import refuse

app = typer.Typer(
    no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)
app.add_typer(run.app)
app.add_typer(short_forms.app)
app.add_typer(health.app)
app.add_typer(projects.app, name="project")


@app.callback(invoke_without_command=True)
def _options(version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False) -> None:
    """Shared Markdown memory for teams and their AI agents."""
    if version:
        print(f"scrubjay {__version__}")
        raise typer.Exit


def main() -> None:
    try:
        app(prog_name="scrubjay")
    except Refusal as refusal:
        refuse(refusal, as_json="--json" in sys.argv)
        sys.exit(1)
