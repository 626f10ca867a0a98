"""The short forms of the commonest tools."""

import typer

from scrubjay.cli.tools import tool_command

app = typer.Typer()
for _tool in ("search", "recall", "history"):
    app.command(_tool)(tool_command(_tool))
