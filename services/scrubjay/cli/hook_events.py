"""The hooks that a host runs, without Typer, which loads slowly and whose exit status 2 blocks a host."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from scrubjay.cli.output import say

_EVENTS = ("session-start", "pre-compact", "stop")


def is_hook_event(arguments: Sequence[str]) -> bool:
    return (
        len(arguments) > 1
        and arguments[0] == "hook"
        and arguments[1] in _EVENTS
        and "--help" not in arguments
    )


def answer_host(event: str, flags: Sequence[str]) -> NoReturn:
    try:
        from scrubjay.hosts.hooks.running import run_hook

        parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
        parser.add_argument("--harness", nargs="?", default="claude")
        answer = run_hook(event, parser.parse_known_args(flags)[0].harness, _read_input)
        # Hosts read UTF-8, whatever the locale.
        with open(sys.stdout.fileno(), "w", encoding="utf-8", closefd=False) as stdout, suppress(OSError):
            if answer.output:
                say(answer.output, stdout)
            if answer.problem:
                say(f"scrubjay: {answer.problem}", sys.stderr)
    finally:
        # Whatever went wrong, and without waiting for work that has outlasted the deadline.
        os._exit(0)


def _read_input() -> bytes:
    return b"" if sys.stdin.isatty() else sys.stdin.buffer.read()
