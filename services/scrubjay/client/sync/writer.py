"""Every change that sync makes to the folder. Each is atomic, and stays inside it."""

from __future__ import annotations

import errno
import os
import stat
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from scrubjay.client.sync.disk import Disk
from scrubjay.client.sync.files import Changed, Found, Local, is_folder, open_file, stamp_of
from scrubjay.client.sync.names import parents, temporary_name
from scrubjay.client.sync.renames import exchange, rename_to_vacant
from scrubjay.notes.paths import fold

# Windows will not replace or remove a file that is open, so there no write can arrive late.
_OPEN_FILES_CAN_GO = sys.platform != "win32"


@dataclass
class Displaced:
    """A file that we replaced or removed. It stays open a while, as another program may have it open too."""

    expected: Local
    opened: BinaryIO
    since: float = field(default_factory=time.monotonic)
    checked: bool = False


class Writer:
    """Raises Changed, having changed nothing, if a file is not as the caller last saw it."""

    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self.displaced: list[Displaced] = []

    def write(self, path: str, chunks: Iterable[bytes], replacing: Local | None = None) -> Found:
        target = self._make_room(path)
        temporary = target.with_name(temporary_name())
        with self._disk.changing(path):
            try:
                with temporary.open("xb") as opened:
                    if replacing:
                        _copy_ownership(self._confirm(replacing), temporary)
                    opened.writelines(chunks)
                    opened.flush()
                    os.fsync(opened.fileno())
                if replacing:
                    self._replace(temporary, target, replacing)
                else:
                    _occupy(temporary, target)
            finally:
                with suppress(FileNotFoundError):
                    temporary.unlink()
        flush_folder(target.parent)
        return Found.of(path, target.lstat())

    def remove(self, local: Local) -> None:
        target = self._disk.root / local.path
        aside = target.with_name(temporary_name())
        with self._disk.changing(local.path):
            self._confirm(local)
            # Set aside first, so that what we keep open is the very file that went.
            target.rename(aside)
            if _OPEN_FILES_CAN_GO:
                self.displaced.append(Displaced(local, open_file(str(aside))))
            aside.unlink()
        self._prune(local.path)

    def rename(self, source: str, path: str) -> None:
        old, new = self._disk.root / source, self._make_room(path)
        if fold(source) == fold(path) and new.exists() and old.samefile(new):
            # The disk ignores case, so each part of the path is respelled in place.
            for before, after in zip([source, *parents(source)], [path, *parents(path)], strict=True):
                if Path(before).name != Path(after).name:
                    (self._disk.root / before).rename(self._disk.root / after)
            self._disk.forget_listings()
        else:
            with self._disk.changing(source), self._disk.changing(path):
                _occupy(old, new)
            self._prune(source)
        flush_folder(new.parent)

    def _replace(self, temporary: Path, target: Path, local: Local) -> None:
        self._confirm(local)
        if not _OPEN_FILES_CAN_GO:
            temporary.replace(target)
        elif exchange(temporary, target):
            self.displaced.append(Displaced(local, open_file(str(temporary))))
        else:
            self.displaced.append(Displaced(local, open_file(str(target))))
            temporary.replace(target)

    def _confirm(self, local: Local) -> os.stat_result:
        with suppress(FileNotFoundError):
            status = os.lstat(self._disk.full(local.path))
            if stamp_of(status) == local.found.stamp:
                return status
        raise Changed

    def _make_room(self, path: str) -> Path:
        """Creates the folders above `path`, but never the root: it may be an unmounted drive."""
        for folder in reversed([*parents(path)][:-1]):
            place = self._disk.root / folder
            if not os.path.lexists(place):
                place.mkdir(exist_ok=True)
                flush_folder(place.parent)
            if not is_folder(place.lstat()):
                raise NotADirectoryError(errno.ENOTDIR, f"{folder} is a file or a symbolic link")
        return self._disk.root / path

    def _prune(self, path: str) -> None:
        with suppress(OSError):
            for folder in filter(None, parents(path)):
                (self._disk.root / folder).rmdir()


def _occupy(source: Path, target: Path) -> None:
    try:
        rename_to_vacant(source, target)
    except FileExistsError:
        if stat.S_ISREG(target.lstat().st_mode):
            raise Changed from None
        raise FileExistsError(errno.EEXIST, "a folder or a symbolic link has that name") from None


def _copy_ownership(status: os.stat_result, file: Path) -> None:
    # Some file systems have no owners or modes, and only root may give a file away.
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(file, status.st_uid, status.st_gid)
        with suppress(OSError):
            file.chmod(stat.S_IMODE(status.st_mode))


def flush_folder(folder: Path) -> None:
    """Otherwise a power cut could undo a rename that we had recorded, which would read as a hand edit."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
