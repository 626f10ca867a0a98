"""The files that these commands read and write. None is ever half there, or replaced unasked."""

from __future__ import annotations

import errno
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from scrubjay.api.errors import Code, Refusal
from scrubjay.client.sync.files import chunks_of, explain
from scrubjay.client.sync.names import printable, temporary_name

# A label, how much is done, and how much there is or 0.
Report = Callable[[str, int, int], None]


def no_report(_label: str, _done: int, _total: int) -> None:
    pass


@contextmanager
def using(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        code = Code.NOT_FOUND if error.errno == errno.ENOENT else Code.UNAVAILABLE
        raise Refusal(code, printable(f"{path} cannot be used: {explain(error)}.")) from None


def read(path: Path, file: BinaryIO, report: Report, label: str) -> Iterator[bytes]:
    with using(path):
        size = os.fstat(file.fileno()).st_size
        for chunk in chunks_of(file):
            report(f"{label}, KB", file.tell() // 1000, size // 1000)
            yield chunk


@contextmanager
def written_aside(path: Path, overwrite: bool, mode: int = 0o600, durable: bool = True) -> Iterator[BinaryIO]:
    """The file gets its name only if the block ends well."""
    with using(path):
        # A rename would put a file in the place of a link or a device.
        if os.path.lexists(path) and (path.is_symlink() or not path.is_file()):
            raise Refusal(
                Code.INVALID_ARGUMENT, printable(f"{path} is not a plain file. Give a file's name.")
            )
        if not overwrite and path.exists():
            raise exists(path)
        draft = path.with_name(temporary_name())
        try:
            with open(draft, "x+b", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                yield file
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            draft.replace(path) if overwrite else _name_if_free(draft, path)
        finally:
            with suppress(OSError):
                draft.unlink()
    if durable:
        with suppress(OSError):  # Windows cannot open a folder, and needs no such sync
            folder = os.open(path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)


def exists(path: Path) -> Refusal:
    return Refusal(Code.ALREADY_EXISTS, printable(f"{path} already exists. Add --overwrite to replace it."))


def _name_if_free(draft: Path, path: Path) -> None:
    try:
        os.link(draft, path)
    except OSError:
        # Not every file system has links.
        if os.path.lexists(path):
            raise exists(path) from None
        draft.rename(path)
