"""`make run`: serve the sample vault or $NOTES, answer $QUESTION, and say how to connect an agent."""

from __future__ import annotations

import itertools
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from devtools.install import program_in
from devtools.project import DEMO, DEMO_HOME, ROOT

SAMPLE_VAULT = ROOT / "examples" / "vault"
SAMPLE_QUESTION = "how do I undo a bad release?"

_GENERAL_QUESTION = "what was decided, and why?"
_COMMAND = str(program_in(Path(sys.prefix), "scrubjay"))


def main() -> None:
    home = Path(os.environ.get("SCRUBJAY_HOME") or DEMO_HOME).expanduser().resolve()
    notes = os.environ.get("NOTES")
    folder = _own_folder(notes) if notes else _copy_of_sample()
    question = os.environ.get("QUESTION") or (_GENERAL_QUESTION if notes else SAMPLE_QUESTION)
    os.environ["SCRUBJAY_HOME"] = str(home)
    # With it, the folder would be uploaded to a team's server.
    if os.environ.pop("SCRUBJAY_URL", None):
        print("SCRUBJAY_URL is ignored here. Unset it before you use the commands below.", flush=True)

    _scrubjay("model", "fetch")
    project = _index(folder)
    print(f"\nQuestion: {question}\n", flush=True)
    _scrubjay("search", "--project", project, "--page-size=1", "--", question)
    print(_next_steps(home, project, folder))


def _own_folder(notes: str) -> Path:
    folder = Path(os.path.expanduser(notes)).resolve()  # noqa: PTH111 (pathlib raises on an unknown ~user)
    if not folder.is_dir():
        sys.exit(f"NOTES must name a folder, and {folder} is not one.")
    return folder


def _copy_of_sample() -> Path:
    """Agents write to the copy, so the checkout stays clean. A later run keeps what they wrote."""
    copy, draft = DEMO / "sample", DEMO / "sample.partial"
    if not copy.exists():
        shutil.copytree(SAMPLE_VAULT, draft, dirs_exist_ok=True)
        draft.rename(copy)
    return copy


def _index(folder: Path) -> str:
    """The name of the folder's project, which is added unless an earlier run did."""
    listed = subprocess.run([_COMMAND, "project", "list", "--json"], stdout=subprocess.PIPE, check=True)
    projects = json.loads(listed.stdout)["results"]
    for project in projects:
        if project["path"] and Path(project["path"]).resolve() == folder:
            _scrubjay("status", "--wait", "--project", project["name"])
            return str(project["name"])
    taken = {_slug(project["name"]) for project in projects}
    stem = _slug(folder.name)
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    name = next(name for name in names if name not in taken)
    _scrubjay("project", "add", name, str(folder))
    return name


def _slug(name: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", name.lower()[:40])) or "notes"


def _next_steps(home: Path, project: str, folder: Path) -> str:
    variable = f"SCRUBJAY_HOME={shlex.quote(str(home))}"
    return f"""
The server is running. Agents read and write the notes in {folder}

Connect an agent (or codex, cursor, vscode and others, which --help lists; --undo takes it back):
  {variable} {shlex.quote(_COMMAND)} install claude-code --project {shlex.quote(project)}

Open the web app:
  {variable} {shlex.quote(_COMMAND)} web

Ask another question:
  {variable} {shlex.quote(_COMMAND)} search --project {shlex.quote(project)} "your question"

Stop the server:
  {variable} {shlex.quote(_COMMAND)} stop"""


def _scrubjay(*arguments: str) -> None:
    subprocess.run([_COMMAND, *arguments], check=True)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)  # the command has said why
