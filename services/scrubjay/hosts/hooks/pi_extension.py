"""Copies the extension into Pi's folder, and deletes it there. Pi has no hooks in its settings."""

from __future__ import annotations

import shutil
from contextlib import suppress
from pathlib import Path

from scrubjay.api.errors import Code, Refusal
from scrubjay.hosts.hooks.wiring import place_of
from scrubjay.transfer.disk import using

PI_EXTENSION = Path(__file__).parent.parent / "pi"


def copy_pi_extension() -> None:
    if not (PI_EXTENSION / "index.ts").is_file():
        raise Refusal(Code.NOT_FOUND, f"{PI_EXTENSION} has no index.ts. Install Scrubjay again.")
    with using(place_of("pi")):
        skipped = shutil.ignore_patterns("node_modules", "__pycache__", "*.py")
        shutil.copytree(PI_EXTENSION, place_of("pi"), ignore=skipped, dirs_exist_ok=True)


def delete_pi_extension() -> bool:
    """Only the files that were copied. Returns whether it was there."""
    folder = place_of("pi")
    was_there = (folder / "index.ts").is_file()
    # A link leads to the user's own copy, or to ours.
    with using(folder):
        if folder.is_symlink():
            folder.unlink()
        for source in sorted([PI_EXTENSION, *PI_EXTENSION.rglob("*")], reverse=True):
            copy = folder / source.relative_to(PI_EXTENSION)
            if copy.is_file():
                copy.unlink()
            with suppress(OSError):
                copy.rmdir()
    return was_there
