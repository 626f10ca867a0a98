"""Paths inside a folder: relative, with forward slashes, and "" for the folder itself."""

from __future__ import annotations

import re
import secrets
import sys
from collections.abc import Container, Iterator
from pathlib import PurePosixPath

from scrubjay.notes.paths import parent_of, windows_objection

TEMPORARY_PREFIX = ".scrubjay-tmp-"
# Tells our own temporary files from those that a killed process left.
_OWN_PREFIX = f"{TEMPORARY_PREFIX}{secrets.token_hex(4)}-"

_CONFLICT_MARK = re.compile(r" \(conflict [0-9a-f]{8}\)(?=(\.[^./]*)?$)")
_LONGEST_NAME_BYTES = 255
# Looking a path up recurses once for each folder.
_DEEPEST = 128


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def parents(path: str) -> Iterator[str]:
    """Nearest first, ending with the root."""
    while path:
        path = parent_of(path)
        yield path


def is_within(path: str, scopes: Container[str]) -> bool:
    return path in scopes or any(folder in scopes for folder in parents(path))


def is_safe(path: str, windows: bool = sys.platform == "win32") -> bool:
    """Whether this system would read `path` as naming a place inside the folder, and no other."""
    return path.count("/") < _DEEPEST and not any(
        name in ("", ".", "..") or "\0" in name or (windows and windows_objection(name))
        for name in path.split("/")
    )


def printable(path: str) -> str:
    """The path, with any bytes that the system could not decode shown as escapes."""
    return path.encode("utf-8", "backslashreplace").decode()


def temporary_name() -> str:
    return _OWN_PREFIX + secrets.token_hex(4)


def is_litter(name: str) -> bool:
    return name.startswith(TEMPORARY_PREFIX) and not name.startswith(_OWN_PREFIX)


def conflict_copy(path: str, checksum: str) -> str:
    """Named by its content, so that settling the same clash twice makes one copy."""
    name = PurePosixPath(path)
    ending = f" (conflict {checksum[:8]}){name.suffix}"
    stem = name.stem.encode()[: _LONGEST_NAME_BYTES - len(ending.encode())].decode(errors="ignore")
    return join(parent_of(path), stem + ending)


def conflict_original(path: str) -> str | None:
    original, marks = _CONFLICT_MARK.subn("", path)
    return original if marks else None
