"""Walks parts of the folder, reading names and stamps but no file's body."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable
from pathlib import Path

from scrubjay.client.sync.disk import Entry, View
from scrubjay.client.sync.files import Found, explain, is_folder, is_link
from scrubjay.client.sync.names import is_litter, is_within, join, name_of, printable
from scrubjay.notes.paths import fold, parent_of

VANISHED = "It vanished while the folder was being read."

# Device and inode: tells a folder from another that was mounted or moved into its place.
Identity = tuple[int, int]


class Scan:
    """What lies at or under `scopes`. Each may be a file, a folder or nothing, in any spelling."""

    def __init__(self, view: View, scopes: Iterable[str]) -> None:
        self._view = view
        paths = set(scopes)
        self.scopes = {fold(path) for path in paths}
        self.files: dict[str, Found] = {}
        # Keys that more than one file on disk folds to.
        self.clashing: set[str] = set()
        self.folders: dict[str, Identity] = {}
        self.problems: dict[str, str] = {}
        self.unreadable: set[str] = set()
        self.litter: list[str] = []

        waiting: dict[str, os.stat_result] = {}
        for path in paths:
            if not path or not is_within(fold(parent_of(path)), self.scopes):
                waiting.update(self._start(path))
        while waiting:
            path, status = waiting.popitem()
            try:
                waiting.update(self._visit(path, status))
            except (FileNotFoundError, NotADirectoryError):
                self.problems[path] = VANISHED
            except OSError as error:
                self._cannot_read(path, error)

    def _start(self, path: str) -> list[Entry]:
        try:
            return self._view.entries(path) if path else [("", self._view.disk.root.stat())]
        except OSError:
            # Whatever is wrong lies further up, and is named when that folder is scanned.
            return []

    def _visit(self, path: str, status: os.stat_result) -> list[Entry]:
        if is_litter(name_of(path)):
            self.litter.append(path)
        elif path and self._view.rules.ignores(path, is_folder(status) or is_link(status)):
            pass
        elif printable(path) != path:
            self.problems[path] = "Its name is not valid Unicode. Rename it."
        elif is_link(status):
            self.problems[path] = _describe_link(self._view.disk.root, path)
        elif is_folder(status):
            return self._list(path, status)
        elif stat.S_ISREG(status.st_mode):
            key = fold(path)
            if key in self.files:
                self.clashing.add(key)
            self.files[key] = Found.of(path, status)
        else:
            self.problems[path] = "It is a pipe, socket or device, not a file."
        return []

    def _list(self, folder: str, status: os.stat_result) -> list[Entry]:
        disk = self._view.disk
        # Reads the folder's ignore files, so that a fault in one is reported once, for the folder.
        self._view.rules.ignores(join(folder, "note.md"))
        entries = []
        for name in os.listdir(disk.full(folder)):  # noqa: PTH208
            path = join(folder, name)
            try:
                entries.append((path, os.lstat(disk.full(path))))
            except FileNotFoundError:
                if not self._view.rules.ignores(path):
                    self.problems[path] = VANISHED
            except OSError as error:
                self._cannot_read(path, error)
        self.folders[folder] = status.st_dev, status.st_ino
        return entries

    def _cannot_read(self, path: str, error: OSError) -> None:
        culprit = Path(error.filename or path).name
        which = "It" if culprit == Path(self._view.disk.full(path)).name else f"Its {printable(culprit)}"
        self.problems[path] = f"{which} cannot be read: {explain(error)}."
        self.unreadable.add(path)


def _describe_link(root: Path, path: str) -> str:
    try:
        target = Path(os.path.realpath(root / path, strict=True))
    except FileNotFoundError:
        return "It is a symbolic link to nothing."
    except OSError as error:
        return f"It is a symbolic link that cannot be followed: {explain(error)}."
    if target.is_relative_to(root.resolve()):
        return "It is a symbolic link. What it points to is synced under its own name."
    return "It is a symbolic link that leads out of the folder, so it is not followed."
