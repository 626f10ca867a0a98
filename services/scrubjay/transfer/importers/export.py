"""The files of an export, which is a zip as downloaded, the folder it unpacks to, or one file of it."""

from __future__ import annotations

import io
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple, TextIO

from scrubjay.api.errors import Code, Refusal

MAX_ENTRIES = 100_000
MAX_UNPACKED_BYTES = 8_000_000_000
# The others are unpacked without a bound on memory.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ENCRYPTED = 1


class Unreadable(Exception):
    """The rest of a file cannot be read."""


class Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes]]

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        try:
            with self.open() as stream:
                encoding = json.detect_encoding(stream.read(4))
                stream.seek(0)
                yield io.TextIOWrapper(stream, encoding, errors="surrogateescape")
        except UnicodeError:
            raise Unreadable("The file is not text in UTF-8, UTF-16 or UTF-32. Save it as UTF-8.") from None
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise Unreadable(f"The zip is damaged ({error}). Download it again.") from None
        except OSError as error:
            raise Unreadable(f"The file cannot be read: {error.strerror}.") from None


class Wanted(NamedTuple):
    """Which files of a zip or folder to read, and what a person calls them."""

    pattern: str
    name: str

    def has(self, path: str) -> bool:
        return re.search(rf"(?:\A|/)(?:{self.pattern})\Z", path) is not None and "/._" not in f"/{path}"


@contextmanager
def open_export(path: Path, wanted: Wanted) -> Iterator[list[Member]]:
    """Nothing is unpacked to disk, so the names inside a zip never become paths."""
    with ExitStack() as opened:
        try:
            if path.is_dir():
                files = [*path.glob("*.json*"), *path.glob("*/*.json*")]
                members = [_on_disk(file, path) for file in files if wanted.has(file.as_posix())]
            elif path.exists() and not path.is_file():
                raise Refusal(Code.INVALID_ARGUMENT, f"{path} is no ordinary file. Save the export first.")
            elif _starts_as_zip(path):
                members = _in_zip(path, opened.enter_context(zipfile.ZipFile(path)), wanted)
            else:
                members = [_on_disk(path, path.parent)]
        except (zipfile.BadZipFile, NotImplementedError, UnicodeError):
            message = f"{path} is a damaged or unfinished zip. Download it again."
            raise Refusal(Code.INVALID_ARGUMENT, message) from None
        except OSError as error:
            code = Code.NOT_FOUND if isinstance(error, FileNotFoundError) else Code.INVALID_ARGUMENT
            raise Refusal(code, f"{path} cannot be read: {error.strerror}.") from None
        if not members:
            advice = "If there is another zip inside, unpack that and give it instead."
            raise Refusal(Code.NOT_FOUND, f"{path} holds no {wanted.name}. {advice}")
        yield sorted(members, key=lambda member: member.name)


def _starts_as_zip(path: Path) -> bool:
    """`is_zipfile` looks at the end, which an unfinished download lacks."""
    with path.open("rb") as file:
        return file.read(4) in (b"PK\x03\x04", b"PK\x05\x06")


def _on_disk(file: Path, folder: Path) -> Member:
    return Member(file.relative_to(folder).as_posix(), file.stat().st_size, lambda: file.open("rb"))


def _in_zip(path: Path, archive: zipfile.ZipFile, wanted: Wanted) -> list[Member]:
    """zipfile never gives more of an entry than its declared size."""
    advice = "If you trust it, unpack it and give the folder."
    if (count := len(archive.infolist())) > MAX_ENTRIES:
        raise Refusal(
            Code.TOO_LARGE, f"{path} has {count:,} entries; a zip may have {MAX_ENTRIES:,}. {advice}"
        )
    entries = [entry for entry in archive.infolist() if wanted.has(entry.filename.replace("\\", "/"))]
    if (size := sum(entry.file_size for entry in entries)) > MAX_UNPACKED_BYTES:
        raise Refusal(
            Code.TOO_LARGE, f"{path} unpacks to {size:,} bytes; the limit is {MAX_UNPACKED_BYTES:,}. {advice}"
        )
    if any(entry.flag_bits & _ENCRYPTED or entry.compress_type not in _METHODS for entry in entries):
        raise Refusal(Code.INVALID_ARGUMENT, f"{path} is encrypted, or not packed with Deflate. {advice}")
    return [Member(entry.filename, entry.file_size, partial(archive.open, entry)) for entry in entries]
