"""`tool`, and the short forms of the commonest tools."""

from __future__ import annotations

import typer

app = typer.Typer()

# The flags come from the tools' declarations, which are slow to import.
PASS_ON = {"allow_extra_args": True, "ignore_unknown_options": True, "help_option_names": []}


@app.command(context_settings=PASS_ON)
def tool(context: typer.Context) -> None:
    """Call any MCP tool, such as read, write or edit."""
    from scrubjay.cli.tools import tools_app

    tools_app()(context.args, prog_name="scrubjay tool")


@app.command(context_settings=PASS_ON)
def search(context: typer.Context) -> None:
    """Find passages, with the lines they came from."""
    from scrubjay.cli.tools import tools_app

    tools_app()(["search", *context.args], prog_name="scrubjay")


@app.command(context_settings=PASS_ON)
def recall(context: typer.Context) -> None:
    """Get the best current passages for a task, within a token budget."""
    from scrubjay.cli.tools import tools_app

    tools_app()(["recall", *context.args], prog_name="scrubjay")


@app.command(context_settings=PASS_ON)
def history(context: typer.Context) -> None:
    """List, compare or restore a note's versions."""
    from scrubjay.cli.tools import tools_app

    tools_app()(["history", *context.args], prog_name="scrubjay")
