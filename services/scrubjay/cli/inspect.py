"""The `inspect` commands: why a search answered as it did."""

from __future__ import annotations

from typing import Annotated

import typer

from scrubjay.cli.calling import JsonOption, ProjectOption, call, or_default
from scrubjay.cli.output import show
from scrubjay.cli.tools import tool_command

app = typer.Typer(help="Look inside search.", no_args_is_help=True)
app.command("query", help="Search, and show each stage of that call with its counts, scores and time.")(
    tool_command("search", explain=True)
)


@app.command()
def chunks(
    identifier: Annotated[str, typer.Argument(help="A note.")],
    project: ProjectOption = None,
    page: int = 1,
    as_json: JsonOption = False,
) -> None:
    """Show the passages that a note was cut into, as they are indexed."""
    from scrubjay.api.finding import CHUNKS

    show(call(CHUNKS, project=or_default(project, identifier), identifier=identifier, page=page), as_json)
