"""Asking before something that cannot be undone."""

from __future__ import annotations

import sys
from typing import Annotated

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.output import say

DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would happen, and change nothing.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]


def confirm(consequence: str, yes: bool) -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise Refusal(Code.INVALID_ARGUMENT, f"{consequence} Add --yes to go ahead.")
    say(consequence, sys.stderr)
    if not typer.confirm("Go ahead?", err=True):
        raise typer.Exit(1)
