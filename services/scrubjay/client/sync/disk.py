"""Finds paths in the folder as the server compares them: ignoring case and Unicode form."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from scrubjay.api.projects import Project
from scrubjay.client.sync.files import Found, Local, is_aged, is_folder, open_file, read_open, stamp_of
from scrubjay.client.sync.ignore import EVERYTHING, IgnoreRules, Selection
from scrubjay.client.sync.names import join, name_of
from scrubjay.notes.paths import fold, parent_of

# Listing a folder this large again after each of our own writes would dominate their cost.
_LARGE_LISTING = 128
_LISTINGS_KEPT = 256

Listing = dict[str, tuple[str, ...]]
Entry = tuple[str, os.stat_result]


class Disk:
    def __init__(self, root: Path, reserved: Iterable[Path] = (), selection: Selection = EVERYTHING) -> None:
        """`reserved` are folders of our own, which are skipped if they lie inside the root."""
        self.root, self.selection = root, selection
        real = root.resolve()
        inside = (path.resolve() for path in reserved)
        self.reserved = {path.relative_to(real).as_posix() for path in inside if path.is_relative_to(real)}
        self._listings: dict[str, tuple[str, Listing]] = {}

    def full(self, path: str) -> str:
        return f"{self.root}/{path}"

    def read(self, path: str) -> Local:
        with open_file(self.full(path)) as opened:
            return read_open(path, opened)

    def listing(self, folder: str) -> Listing:
        """The spellings in a folder, by their folded name."""
        status = os.lstat(self.full(folder))
        stamp, names = self._listings.get(folder, ("", {}))
        if stamp == stamp_of(status):
            return names
        names = {}
        for name in os.listdir(self.full(folder)):  # noqa: PTH208
            key = fold(name)
            names[key] = (*names.get(key, ()), name)
        if len(self._listings) >= _LISTINGS_KEPT:
            self.forget_listings()
        if is_aged(status) or len(names) >= _LARGE_LISTING:
            self._listings[folder] = stamp_of(status), names
        return names

    def forget_listings(self) -> None:
        self._listings.clear()

    @contextmanager
    def changing(self, path: str) -> Iterator[None]:
        """Keeps a large folder's listing current across our own change to `path`."""
        folder, name = parent_of(path), name_of(path)
        stamp, names = self._listings.pop(folder, ("", {}))
        current = len(names) >= _LARGE_LISTING and stamp == stamp_of(os.lstat(self.full(folder)))
        yield
        if current and names.setdefault(fold(name), (name,)) == (name,):
            with suppress(OSError):
                self._listings[folder] = stamp_of(os.lstat(self.full(folder))), names


def disk_of(project: Project, folder: Path, reserved: Iterable[Path]) -> Disk:
    """The folder, narrowed to what the project takes from it."""
    return Disk(folder.resolve(), reserved, Selection(project.include, project.exclude, project.read_only))


class View:
    """One short look at the folder. It reads each listing and ignore file at most once."""

    def __init__(self, disk: Disk) -> None:
        self.disk = disk
        self.rules = IgnoreRules(str(disk.root), disk.reserved, disk.selection)
        self._listings: dict[str, Listing] = {}
        self._folders: dict[str, list[str]] = {"": [""]}

    def entries(self, path: str) -> list[Entry]:
        """Whatever lies at any spelling of `path`, the exact one first. No link is followed."""
        name = name_of(path)
        found = [entry for folder in self._spellings(parent_of(path)) for entry in self._named(folder, name)]
        return sorted(found, key=lambda entry: (entry[0] != path, entry[0]))

    def files(self, path: str) -> list[Found]:
        """The spellings of `path` that are files to sync."""
        return [
            Found.of(spelling, status)
            for spelling, status in self.entries(path)
            if stat.S_ISREG(status.st_mode) and not self.rules.ignores(spelling)
        ]

    def place(self, path: str) -> str:
        """Where a new file belongs: in folders that exist already, however they are spelled."""
        folder = parent_of(path)
        if not folder:
            return path
        existing = self._spellings(folder)
        return join(existing[0] if existing else self.place(folder), name_of(path))

    def _spellings(self, folder: str) -> list[str]:
        if not self._folders.get(folder):
            self._folders[folder] = [path for path, status in self.entries(folder) if is_folder(status)]
        return self._folders[folder]

    def _named(self, folder: str, name: str) -> Iterator[Entry]:
        if folder not in self._listings:
            try:
                self._listings[folder] = self.disk.listing(folder)
            except (FileNotFoundError, NotADirectoryError):
                return
        listed = self._listings[folder].get(fold(name), ())
        inodes = set()
        # The exact name may be newer than the listing; or, where case is ignored, the same file again.
        for spelling in listed if name in listed else (*listed, name):
            try:
                status = os.lstat(self.disk.full(join(folder, spelling)))
            except (FileNotFoundError, NotADirectoryError):
                continue
            if spelling in listed or status.st_ino not in inodes:
                inodes.add(status.st_ino)
                yield join(folder, spelling), status
