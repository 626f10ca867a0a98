"""Blobs in a local folder. Each is written aside, synced and renamed, so none is ever half there."""

from __future__ import annotations

import hashlib
import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from scrubjay.runtime.blobs import MissingBlob
from scrubjay.runtime.blobs.names import CHUNK_BYTES, is_checksum, name_to_read, name_to_write, project_prefix
from scrubjay.runtime.errors import Unavailable
from scrubjay.runtime.metrics import OUTAGES

_WRITERS = 8
_ABANDONED_AFTER_SECONDS = 24 * 3600


class FolderBlobs:
    def __init__(self, folder: Path) -> None:
        self._root = folder
        self._incoming = folder / "incoming"
        self._prepared: set[Path] = set()

    def put(self, project_id: str, contents: Mapping[str, bytes]) -> None:
        if not contents:
            return
        files = {
            self._root / name_to_write(project_id, checksum): data for checksum, data in contents.items()
        }
        with _writing():
            folder = self._prepare(project_id)
            missing = {path: data for path, data in files.items() if not _has_size(path, len(data))}
            if len(missing) > 2:
                # A file system commits concurrent syncs together.
                with ThreadPoolExecutor(_WRITERS, "blobs") as writers:
                    list(writers.map(self._write, missing, missing.values()))
            else:
                for path, data in missing.items():
                    self._write(path, data)
            # Even with nothing missing: another put may have renamed a blob and not synced yet.
            _sync_folder(folder)

    def put_stream(self, project_id: str, chunks: Iterable[bytes]) -> tuple[str, int]:
        with _writing():
            folder = self._prepare(project_id)
        digest, size = hashlib.sha256(), 0
        with self._draft() as draft:
            for chunk in chunks:
                digest.update(chunk)
                size += len(chunk)
                with _writing():
                    draft.write(chunk)
            with _writing():
                _settle(draft, folder / digest.hexdigest(), size)
                _sync_folder(folder)
        return digest.hexdigest(), size

    def get(self, project_id: str, checksum: str) -> bytes:
        with _reading(checksum):
            return (self._root / name_to_read(project_id, checksum)).read_bytes()

    def stream(self, project_id: str, checksum: str) -> Iterator[bytes]:
        with _reading(checksum), (self._root / name_to_read(project_id, checksum)).open("rb") as file:
            while chunk := file.read(CHUNK_BYTES):
                yield chunk

    def size(self, project_id: str, checksum: str) -> int:
        with _reading(checksum):
            return (self._root / name_to_read(project_id, checksum)).stat().st_size

    def sizes(self, project_id: str) -> Iterator[tuple[str, int]]:
        with (
            _writing(),
            suppress(FileNotFoundError),
            os.scandir(self._root / project_prefix(project_id)) as entries,
        ):
            for entry in entries:
                with suppress(FileNotFoundError):
                    if is_checksum(entry.name):
                        yield entry.name, entry.stat().st_size

    def remove(self, project_id: str, checksums: Iterable[str]) -> None:
        with _writing():
            for checksum in checksums:
                (self._root / name_to_write(project_id, checksum)).unlink(missing_ok=True)

    def remove_project(self, project_id: str) -> None:
        folder = self._root / project_prefix(project_id)
        self._prepared.discard(folder)
        with _writing(), suppress(FileNotFoundError):
            shutil.rmtree(folder)

    def _prepare(self, project_id: str) -> Path:
        folder = self._root / project_prefix(project_id)
        if folder not in self._prepared or not folder.is_dir() or not self._incoming.is_dir():
            self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._incoming.mkdir(exist_ok=True)
            folder.mkdir(exist_ok=True)
            _sync_folder(self._root)
            _sync_folder(self._root.parent)
            self._remove_abandoned_drafts()
            self._prepared.add(folder)
        return folder

    def _remove_abandoned_drafts(self) -> None:
        for path in self._incoming.iterdir():
            with suppress(OSError):
                if time.time() - path.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                    path.unlink()

    def _write(self, path: Path, data: bytes) -> None:
        with self._draft() as draft:
            draft.write(data)
            _settle(draft, path, len(data))

    @contextmanager
    def _draft(self) -> Iterator[BinaryIO]:
        path = self._incoming / secrets.token_hex(16)
        with _writing():
            draft = path.open("xb")
        try:
            yield draft
        except BaseException:
            with suppress(OSError):  # on a full disk, closing fails as the write did
                draft.close()
            with suppress(OSError):
                path.unlink()
            raise


def _settle(draft: BinaryIO, path: Path, size: int) -> None:
    draft.flush()
    os.fsync(draft.fileno())
    draft.close()
    try:
        Path(draft.name).replace(path)
    except PermissionError:  # Windows will not replace a file that is being read
        if not _has_size(path, size):
            raise
        Path(draft.name).unlink()


def _has_size(path: Path, size: int) -> bool:
    try:
        return path.stat().st_size == size
    except FileNotFoundError:
        return False


def _sync_folder(folder: Path) -> None:
    if sys.platform == "win32":  # a folder cannot be opened there, and NTFS journals renames
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin":  # there fsync stops at the drive's cache
            import fcntl

            with suppress(OSError):  # not every file system has it
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        OUTAGES.labels("blobs").inc()
        raise Unavailable(f"the blob folder cannot be written: {error.strerror}") from error


@contextmanager
def _reading(checksum: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise MissingBlob(checksum) from None
    except OSError as error:
        OUTAGES.labels("blobs").inc()
        raise Unavailable(f"the blob folder cannot be read: {error.strerror}") from error
