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
    if not _can_ask():
        raise Refusal(Code.INVALID_ARGUMENT, f"{consequence} Add --yes to go ahead.")
    if not agrees(f"{consequence}\nGo ahead?"):
        raise typer.Exit(1)


def agrees(question: str) -> bool:
    """False when there is nobody to ask."""
    if not _can_ask():
        return False
    say(f"{question} [y/N]", sys.stderr)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _can_ask() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()
