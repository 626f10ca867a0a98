"""What reaches a terminal or a pipe."""

import os
import re
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.product import COMMAND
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
    "command",
    [["status"], ["tree"], ["tool", "list"], ["tool", "read", "x", "--json"], ["--version", "ls"]],
    ids=" ".join,
)
def test_a_closed_pipe_prints_no_traceback(embedded, bound, command):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*embedded.command, *command, "-p", bound().name]
    done = subprocess.run(command, env=embedded.env, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (done.returncode, "Error" in done.stderr) == (1, False), done.stderr


@pytest.mark.parametrize(
    ("line", "status", "complaint"),
    [
        ("--version >&-", 0, ""),
        ("config list 2>&- | grep Note:", 1, ""),
        ("config set model - <&-", 1, "INVALID_ARGUMENT: Standard input holds no text"),
        pytest.param(
            "--version >/dev/full",
            1,
            "UNAVAILABLE: The output cannot be written: No space",
            marks=pytest.mark.skipif(not Path("/dev/full").exists(), reason="Only Linux has /dev/full."),
        ),
    ],
)
def test_a_closed_or_full_stream_prints_no_traceback(home, line, status, complaint):
    done = subprocess.run(["sh", "-c", f'"$0" {line}', COMMAND], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (status, "")
    assert done.stderr.startswith(complaint)
    assert done.stderr.count("\n") == bool(complaint), done.stderr


def test_a_line_break_in_a_files_name_starts_no_row(embedded, bound, tmp_path):
    project = bound(write_files(tmp_path / "vault", {"odd\nforged.md": "Text."}))
    assert embedded.cli("status", "-p", project.name).splitlines()[-1].startswith("  odd\\x0aforged.md: ")
