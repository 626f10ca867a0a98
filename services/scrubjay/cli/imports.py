"""import: chats, memories and projects from other tools."""

from __future__ import annotations

import typer

app = typer.Typer(help="Bring in chats, memories and documents from other tools.", no_args_is_help=True)
