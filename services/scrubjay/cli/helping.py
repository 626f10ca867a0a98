"""man and completion. Neither needs a server."""

from __future__ import annotations

from typing import Annotated, Literal

import typer

from scrubjay.cli.calling import JsonOption
from scrubjay.cli.output import say, show
from scrubjay.cli.paging import PlainOption

app = typer.Typer()


@app.command()
def man(
    words: Annotated[list[str] | None, typer.Argument(metavar="[PAGE]", help="A tool or a topic.")] = None,
    query: Annotated[str | None, typer.Option("--query", "-k", help="List pages with these words.")] = None,
    _project: Annotated[str | None, typer.Option("--project", "-p", hidden=True)] = None,
    as_json: JsonOption = False,
    _plain: PlainOption = False,
) -> None:
    """Read the manual of the tools and the note format. With no page, list the pages."""
    from scrubjay.api.manual import manual
    from scrubjay.api.operations import TOOLS

    page = None
    # The first three are Basic Memory's forms.
    match words or []:
        case ["list"]:
            pass
        case ["apropos", *sought]:
            query = " ".join(sought)
        case ["show", *named] | [*named]:
            page = "_".join(named)
    show(manual(TOOLS, page, query), as_json)


@app.command()
def completion(shell: Annotated[Literal["bash", "zsh", "fish"], typer.Argument()]) -> None:
    """Print the script that completes commands and flags in your shell."""
    from typer.completion import get_completion_script  # type: ignore[attr-defined]

    say(get_completion_script(prog_name="scrubjay", complete_var="_SCRUBJAY_COMPLETE", shell=shell))
