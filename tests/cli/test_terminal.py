"""What reaches a terminal or a pipe."""

import os
import re
import subprocess
from contextlib import suppress

import pytest

from tests.support.project import write_files

ESCAPES = "\x1b[2J\x1b]0;title\x07\x9b31m\rover\x08"


def on_a_terminal(product, *arguments):
    ours, theirs = os.openpty()
    env = product.env | {"TERM": "xterm", "COLUMNS": "100"}
    with subprocess.Popen(
        [*product.command, *arguments], env=env, stdin=theirs, stdout=theirs, stderr=theirs
    ):
        os.close(theirs)
        shown = b""
        # Linux ends a terminal's output with an error.
        with os.fdopen(ours, "rb", buffering=0) as terminal, suppress(OSError):
            while chunk := terminal.read(4096):
                shown += chunk
    return shown.decode().replace("\r\n", "\n")


def test_project_add_shows_progress_bars(product, tmp_path):
    write_files(tmp_path, {f"{number}.md": f"Bed {number}." for number in range(12)})
    shown = on_a_terminal(product, "project", "add", "watched", tmp_path)
    product.cli("project", "remove", "watched", "--delete-notes")
    plain = re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", shown)
    labels = [
        "Searchable by keyword",
        "Searchable by meaning",
        *([] if product.is_embedded else ["Uploaded"]),
    ]
    assert [label for label in labels if not re.search(rf"{label} +━+ +12/12", plain)] == []
    assert "watched: 12 files, indexed" in plain
    assert shown.rfind("\x1b[?25h") > shown.rfind("\x1b[?25l"), "the cursor stays hidden"


@pytest.mark.parametrize(
    "command",
    [
        ["search", "quince", "--mode", "text"],
        ["tool", "read", "Loud.md"],
        ["tool", "read", "Loud.md", "--json"],
        ["cat", "Loud.md"],
        ["tool", "read", "Loud.md", "--section", "Missing"],
    ],
    ids=" ".join,
)
def test_a_note_cannot_send_escapes_to_a_terminal(embedded, bound, command):
    project = bound()
    project.put({"Loud.md": f"# quince {ESCAPES}\n\nA quince {ESCAPES}.\n"})
    shown = on_a_terminal(embedded, *command, "-p", project.name)
    assert "quince" in shown
    assert re.findall(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", shown) == []


@pytest.mark.parametrize(
    "command", [["status"], ["tree"], ["tool", "list"], ["tool", "read", "x", "--json"]], ids=" ".join
)
def test_a_closed_pipe_prints_no_traceback(embedded, bound, command):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*embedded.command, *command, "-p", bound().name]
    done = subprocess.run(command, env=embedded.env, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (done.returncode, "Error" in done.stderr) == (1, False), done.stderr
