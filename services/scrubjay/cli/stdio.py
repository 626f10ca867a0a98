"""`mcp` over stdio without Typer, which imports pydantic to read a flag."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from contextlib import suppress

from scrubjay.api.errors import Code, Refusal


def stdio_flags(arguments: Sequence[str]) -> argparse.Namespace | None:
    """None for another command, for help and for any mistake, all of which are Typer's to answer."""
    if arguments[:1] != ["mcp"]:
        return None
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--project")
    parser.add_argument("--read-only", action="store_true")
    parser.add_argument("--transport", choices=["stdio"])
    with suppress(argparse.ArgumentError):
        flags, unknown = parser.parse_known_args(arguments[1:])
        return None if unknown else flags
    return None


def refuse_blank_project(project: str | None) -> None:
    """An unset variable in an agent's configuration must not open every project to it."""
    if project is not None and not project.strip():
        raise Refusal(Code.INVALID_ARGUMENT, "--project is empty. Name a project, or leave the option out.")


def speak(project: str | None, read_only: bool) -> None:
    from scrubjay.client.bridge import Bridge
    from scrubjay.client.switchboard import Switchboard

    refuse_blank_project(project)
    Bridge(Switchboard(project, read_only), sys.stdout.buffer).run(sys.stdin.buffer)
