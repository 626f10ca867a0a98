"""The `config` commands, which work on this home's config.toml and need no server."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.calling import JsonOption
from scrubjay.cli.output import note, one_line, say, say_json, tell
from scrubjay.client.home import Home

if TYPE_CHECKING:
    from scrubjay.cli.config_file import ConfigFile, Setting

app = typer.Typer(help="Show and change the server's settings.", no_args_is_help=True)


def _names(incomplete: str) -> list[str]:
    from scrubjay.cli.config_file import NAMES

    return [name for name in NAMES if name.startswith(incomplete)]


@app.command("list")
def list_settings(as_json: JsonOption = False) -> None:
    """Show every setting, and where its value comes from. Secrets are hidden."""
    config = _config()
    settings, faults = config.settings(), config.faults()
    if as_json:
        results = [each._asdict() for each in settings]
        say_json({"file": str(config.path), "results": results, "warnings": faults})
        return
    width = max(len(each.name) for each in settings)
    for each in settings:
        say(f"{each.name:<{width}}  {each.source:<11}  {one_line(each.as_text())}".rstrip())
    for remark in [f"The file is {config.path}.", *faults]:
        note(remark)


@app.command()
def get(name: Annotated[str, typer.Argument(autocompletion=_names)], as_json: JsonOption = False) -> None:
    """Print one setting's value, unless it is a secret."""
    setting = _config().setting(name)
    tell(setting.as_text(), as_json, setting._asdict())


@app.command("set")
def set_settings(
    pairs: Annotated[
        list[str],
        typer.Argument(
            metavar="NAME VALUE...",
            autocompletion=_names,
            help="The value - is read from standard input, which keeps a secret out of the shell's history.",
        ),
    ],
    as_json: JsonOption = False,
) -> None:
    """Check values and write them to the file. Give settings that need each other in one command."""
    if all("=" in pair for pair in pairs):
        pairs = [part for pair in pairs for part in pair.split("=", 1)]
    if len(pairs) % 2:
        message = "Give a value for each name, as in `scrubjay config set log_level debug`."
        raise Refusal(Code.INVALID_ARGUMENT, message)
    given = zip(pairs[::2], pairs[1::2], strict=True)
    _change({name: _from_input(name) if value == "-" else value for name, value in given}, as_json)


@app.command()
def unset(
    names: Annotated[list[str], typer.Argument(autocompletion=_names)], as_json: JsonOption = False
) -> None:
    """Take settings out of the file, so that their defaults hold."""
    _change(dict.fromkeys(names), as_json)


def _from_input(name: str) -> str:
    from getpass import getpass

    with suppress(EOFError, UnicodeDecodeError):
        if value := getpass(f"{name}: ") if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n"):
            return value
    # A command that failed earlier in the pipe must not wipe a key.
    raise Refusal(Code.INVALID_ARGUMENT, f"Standard input holds no text for {name}. Nothing was changed.")


def _config() -> ConfigFile:
    from scrubjay.cli.config_file import ConfigFile

    return ConfigFile(Home.from_environment())


def _change(changes: Mapping[str, str | None], as_json: bool) -> None:
    from scrubjay.client.launcher import running_server

    config = _config()
    settings, is_changed = config.change(changes)
    needs_restart = is_changed and running_server(Home.from_environment()) is not None
    warnings = [*_caveats(settings, needs_restart), *config.faults()]
    if as_json:
        results = [each._asdict() for each in settings]
        say_json({"results": results, "restart_needed": needs_restart, "warnings": warnings})
        return
    for each in settings:
        say(f"{each.name} = {each.as_text()} ({each.source})")
    for warning in warnings:
        note(warning)


def _caveats(settings: Iterable[Setting], needs_restart: bool) -> Iterable[str]:
    for each in settings:
        if each.source == "environment":
            yield f"SCRUBJAY_{each.name.upper()} is set, and overrides the file."
    if needs_restart:
        yield "The running server needs a restart. Run `scrubjay stop`, and the next command starts it again."
    if os.environ.get("SCRUBJAY_URL"):
        yield "This file is for this home's own server, not for the one at SCRUBJAY_URL."
