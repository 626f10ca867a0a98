"""`scrubjay install`."""

import typer

app = typer.Typer()
