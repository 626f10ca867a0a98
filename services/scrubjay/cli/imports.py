"""import: chats, memories, documents and projects from other tools."""

from __future__ import annotations

import typer

from scrubjay.cli import import_basic_memory, import_document, import_exports

app = typer.Typer(help="Bring in chats, memories and documents from other tools.", no_args_is_help=True)
app.add_typer(import_exports.app)
app.add_typer(import_basic_memory.app)
app.add_typer(import_document.app)
