"""Help is quick because of what it does not import."""

import subprocess
import sys
from importlib import import_module

import typer

from scrubjay.cli.commands import SECTIONS

ENTRIES = [entry for entries in SECTIONS.values() for entry in entries]


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "scrubjay", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout.startswith("Usage: scrubjay")
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_the_list_of_commands_imports_none_of_them():
    imported = imported_by("--help")
    assert "scrubjay.cli.commands" in imported
    assert not imported & {"pydantic", "rich", "scrubjay.cli.calling"}


def test_no_command_is_left_out_of_the_list():
    for module in {entry.module for entry in ENTRIES}:
        defined = set(typer.main.get_group(import_module(f"scrubjay.cli.{module}").app).commands)
        listed = {entry.name for entry in ENTRIES if entry.module == module}
        is_one_group = len(listed) == 1 and not listed & defined
        assert is_one_group or listed == defined, module
