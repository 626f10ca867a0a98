"""Make a virtual environment hold the project and its pinned packages. Standard library only."""

from __future__ import annotations

import argparse
import hashlib
import importlib.util
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from devtools.project import LOCK, MODELS_LOCK, ROOT, dev_tools, pyproject


@dataclass(frozen=True)
class Selection:
    venv: Path
    lock: Path
    extras: tuple[str, ...] = ()
    has_dev_tools: bool = False
    # The selections that need no install after this one.
    covers: tuple[str, ...] = ()


SELECTIONS = {
    "embedded": Selection(ROOT / ".venv", LOCK),
    "dev": Selection(
        ROOT / ".venv", LOCK, ("cluster", "documents", "langchain"), has_dev_tools=True, covers=("embedded",)
    ),
    # Apart, so that `make test` and `make lint` always show that nothing else needs torch.
    "models": Selection(
        ROOT / ".venv-models",
        MODELS_LOCK,
        ("cluster", "documents", "langchain", "models"),
        has_dev_tools=True,
    ),
}


def program_in(venv: Path, name: str) -> Path:
    return venv / "Scripts" / f"{name}.exe" if os.name == "nt" else venv / "bin" / name


def install(name: str) -> None:
    selection = SELECTIONS[name]
    venv, fingerprint = selection.venv, _fingerprint(selection)
    python, stamp = program_in(venv, "python"), venv / f".installed-{name}"
    is_whole = python.exists() and program_in(venv, "scrubjay").exists()
    if is_whole and stamp.exists() and stamp.read_text() == fingerprint:
        return
    if not (python.exists() and program_in(venv, "pip").exists()):
        _create(venv)
    # An install that fails halfway leaves none of them true.
    for old in venv.glob(".installed-*"):
        old.unlink()
    print(f"Installing into {venv.name}. The first time takes a few minutes.", flush=True)
    project = f".[{','.join(selection.extras)}]" if selection.extras else "."
    pip = [str(python), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    packages = ["--editable", project, *(dev_tools() if selection.has_dev_tools else [])]
    if subprocess.run([*pip, "--constraint", selection.lock.name, *packages], cwd=ROOT).returncode:
        sys.exit("pip could not install the packages; its reason is above.")
    # pip compiles what it copies, and an editable install copies nothing.
    subprocess.run([python, "-m", "compileall", "-q", ROOT / "services"], check=True)
    for covered in (name, *selection.covers):
        (venv / f".installed-{covered}").write_text(fingerprint)


def _create(venv: Path) -> None:
    if not (importlib.util.find_spec("venv") and importlib.util.find_spec("ensurepip")):
        package = f"python{sys.version_info.major}.{sys.version_info.minor}-venv"
        sys.exit(
            f"{sys.executable} cannot make a virtual environment: it lacks the venv or ensurepip module. "
            f"On Debian and Ubuntu, run `sudo apt install {package}`."
        )
    from venv import EnvBuilder

    EnvBuilder(clear=True, symlinks=os.name != "nt", with_pip=True).create(venv)


def _fingerprint(selection: Selection) -> str:
    # An editable install names the checkout's path, so a moved checkout needs another.
    inputs = (ROOT, selection.lock.read_bytes(), pyproject()["project"], dev_tools())
    return hashlib.sha256(repr(inputs).encode()).hexdigest()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m devtools.install", description=__doc__)
    parser.add_argument("selection", choices=SELECTIONS)
    install(parser.parse_args().selection)
