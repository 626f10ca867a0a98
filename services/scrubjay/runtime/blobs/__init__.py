"""Files' bytes, stored under their SHA-256 within their project."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Protocol


class MissingBlob(Exception):
    """The store works, and does not hold that blob."""


class Blobs(Protocol):
    """Thread-safe. A store that cannot be reached or written raises `Unavailable` within seconds."""

    def put(self, project_id: str, contents: Mapping[str, bytes]) -> None:
        """Store each content under its checksum. On return all are durable; none is ever half there."""

    def put_stream(self, project_id: str, chunks: Iterable[bytes]) -> tuple[str, int]:
        """Store a file of any size in bounded memory, and return its checksum and size.

        If `chunks` raises, nothing is stored and the error passes through.
        """

    def get(self, project_id: str, checksum: str) -> bytes: ...

    def stream(self, project_id: str, checksum: str) -> Iterator[bytes]:
        """The blob in chunks of at most 1 MiB."""

    def size(self, project_id: str, checksum: str) -> int: ...

    def sizes(self, project_id: str) -> Iterator[tuple[str, int]]:
        """The checksum and size of each blob. Those that come or go meanwhile may be left out."""

    def remove(self, project_id: str, checksums: Iterable[str]) -> None:
        """One that is not there is no error."""

    def remove_project(self, project_id: str) -> None: ...


def open_blobs(url: str | None, folder: Path, access_key: str = "", secret_key: str = "") -> Blobs:
    """The S3 bucket at `url` (`http://host:port/bucket`), or `folder` without one."""
    if url:
        from scrubjay.runtime.blobs.s3 import S3Blobs

        return S3Blobs(url, access_key, secret_key)
    from scrubjay.runtime.blobs.folder import FolderBlobs

    return FolderBlobs(folder)
