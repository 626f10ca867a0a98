"""One file on disk: what its metadata says, and its bytes."""

from __future__ import annotations

import hashlib
import os
import stat
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, BinaryIO

from scrubjay.api.journal import INLINE_BYTES

_CHUNK_BYTES = 1024 * 1024
_SECOND_NS = 1_000_000_000
# How long a stamp may stay the same across an edit, where times have fractions of a second.
FINE_TICK_SECONDS = 0.05
_WINDOWS_JUNCTION = 0xA0000003
# Neither follow a link nor wait on a pipe that has just taken the file's place.
_CAREFULLY = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)


class Changed(Exception):
    """Someone changed the file after we looked, so look again."""


@dataclass(frozen=True, slots=True)
class Found:
    path: str
    size: int
    inode: int
    stamp: str
    # Old enough that another edit could not leave the stamp as it is.
    aged: bool

    @classmethod
    def of(cls, path: str, status: os.stat_result) -> Found:
        return cls(path, status.st_size, status.st_ino, stamp_of(status), is_aged(status))


@dataclass(frozen=True, slots=True)
class Local:
    """A file whose bytes are known. `content` is at hand if it is small and had to be read."""

    found: Found
    checksum: str
    content: bytes | None = None

    @property
    def path(self) -> str:
        return self.found.path


def stamp_of(status: os.stat_result) -> str:
    # On Windows, ctime is no sign of a change, and depends on how it was asked for.
    ctime = 0 if sys.platform == "win32" else status.st_ctime_ns
    return f"{status.st_size} {status.st_mtime_ns} {ctime} {status.st_ino}"


def is_aged(status: os.stat_result) -> bool:
    # File systems that keep whole seconds may round to two; the others follow the clock's tick.
    tick = _SECOND_NS * (FINE_TICK_SECONDS if status.st_mtime_ns % _SECOND_NS else 3)
    now = time.time_ns()
    return abs(now - status.st_mtime_ns) > tick and abs(now - status.st_ctime_ns) > tick


def is_link(status: os.stat_result) -> bool:
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _WINDOWS_JUNCTION


def is_folder(status: os.stat_result) -> bool:
    return stat.S_ISDIR(status.st_mode) and not is_link(status)


def checksum_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def open_file(file: str) -> BinaryIO:
    try:
        return open(file, "rb", buffering=0, opener=lambda name, flags: os.open(name, flags | _CAREFULLY))
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        raise Changed from None


def chunks_of(opened: IO[bytes]) -> Iterator[bytes]:
    opened.seek(0)
    while chunk := opened.read(_CHUNK_BYTES):
        yield chunk


@dataclass(frozen=True)
class Chunks:
    """Starts over each time it is iterated, so that a refused upload can be sent again."""

    opened: BinaryIO

    def __iter__(self) -> Iterator[bytes]:
        return chunks_of(self.opened)


def read_open(path: str, opened: BinaryIO) -> Local:
    # The stamp comes first: an edit during the read then shows as a change at the next look.
    status = os.fstat(opened.fileno())
    if not stat.S_ISREG(status.st_mode):
        raise Changed
    found = Found.of(path, status)
    opened.seek(0)
    if found.size > INLINE_BYTES:
        digest = hashlib.sha256()
        for chunk in chunks_of(opened):
            digest.update(chunk)
        return Local(found, digest.hexdigest())
    content = opened.read()
    return Local(found, checksum_of(content), content)


def explain(error: OSError) -> str:
    return error.strerror or str(error)
