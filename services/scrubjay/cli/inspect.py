"""The `inspect` commands: why a search answered as it did."""

from __future__ import annotations

from typing import Annotated

import typer

from scrubjay.cli.calling import JsonOption, ProjectOption, call, or_default
from scrubjay.cli.output import show
from scrubjay.cli.short_forms import PASS_ON

app = typer.Typer(help="Look inside search.", no_args_is_help=True)


@app.command(context_settings=PASS_ON)
def query(context: typer.Context) -> None:
    """Search, and show each stage of that call with its counts, scores and time. Takes search's flags."""
    from scrubjay.cli.tools import tools_app

    tools_app()(["search", "--explain", *context.args], prog_name="scrubjay")


@app.command()
def chunks(
    identifier: Annotated[str, typer.Argument(help="A note.")],
    project: ProjectOption = None,
    page: int = 1,
    as_json: JsonOption = False,
) -> None:
    """Show the passages that a note was cut into, as they are indexed."""
    from scrubjay.api.finding import CHUNKS

    show(call(CHUNKS, project=or_default(project), identifier=identifier, page=page), as_json)
