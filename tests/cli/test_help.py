"""Help is quick because of what it does not import."""

import json
import subprocess
import sys
from importlib import import_module

import typer

from scrubjay.cli.commands import SECTIONS, app

ENTRIES = [entry for entries in SECTIONS.values() for entry in entries]
ASK_FOR_HELP = """
import contextlib, io, json, sys
from itertools import takewhile
from scrubjay.cli import main

for words in json.loads(sys.argv[1]):
    sys.argv = ["scrubjay", *words, "--help"]
    with contextlib.redirect_stdout(io.StringIO()) as printed, contextlib.suppress(SystemExit):
        main()
    command = takewhile(str.islower, words)
    assert printed.getvalue().startswith(" ".join(["Usage: scrubjay", *command, ""])), words
print(*sys.modules)
"""
LIGHT_LIBRARIES = {"typer", "annotated_doc", "shellingham"}


def imported_for_help(*commands):
    script = [sys.executable, "-c", ASK_FOR_HELP, json.dumps(commands)]
    return set(subprocess.check_output(script, text=True).split())


def every_command(command, words=()):
    yield words
    for word, inner in getattr(command, "commands", {}).items():
        yield from every_command(inner, (*words, word))


def test_the_list_of_commands_imports_none_of_them():
    assert not imported_for_help([]) & {f"scrubjay.cli.{entry.module}" for entry in ENTRIES}


def test_a_command_imports_no_other():
    modules = {f"scrubjay.cli.{entry.module}" for entry in ENTRIES}
    assert imported_for_help(["cat"]) & modules == {"scrubjay.cli.printing"}


def test_no_help_imports_a_heavy_library():
    imported = imported_for_help(*every_command(typer.main.get_command(app))) - imported_for_help()
    packages = {name.partition(".")[0] for name in imported} - sys.stdlib_module_names
    assert packages - LIGHT_LIBRARIES == {"scrubjay"}


def test_help_is_as_light_after_arguments():
    assert "pydantic" not in imported_for_help(["search", "Leeks", "--json"], ["cat", "Leeks", "-p", "x"])


def test_help_can_be_a_value(scrubjay):
    for words in (["-k", "--help"], ["--", "--help"]):
        assert "Usage:" not in scrubjay("man", *words, status=int(words[0] == "--")).stdout


def test_no_command_is_left_out_of_the_list():
    for module in {entry.module for entry in ENTRIES}:
        defined = set(typer.main.get_group(import_module(f"scrubjay.cli.{module}").app).commands)
        listed = {entry.name for entry in ENTRIES if entry.module == module}
        is_one_group = len(listed) == 1 and not listed & defined
        assert is_one_group or listed == defined, module


def test_a_slip_gets_a_suggestion(scrubjay):
    assert "Did you mean 'status'?" in scrubjay("statsu", "--help", status=2).stderr


def test_the_manual_needs_no_server(scrubjay, home):
    assert "`bm_read`" in scrubjay("man").stdout
    assert scrubjay("man", "list").stdout == scrubjay("man").stdout
    for words in (["read"], ["show", "bm_read"]):
        assert scrubjay("man", *words).stdout.startswith("# bm_read\n")
    for words in (["-k", "find_replace"], ["apropos", "find_replace"]):
        found = scrubjay("man", *words).stdout
        assert ("`bm_edit`" in found, "`bm_move`" in found) == (True, False)
    assert scrubjay("man", "compost", status=1).stderr.startswith("NOT_FOUND: ")
    assert list(home.root.iterdir()) == []
