"""What both indexes have in common: how an entry is named, and how a query is confined.

An entry's key is 32 hex digits: its file's id, then 16 digits of the passage's hash.
"""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class FileEntries(Generic[T]):
    """All that an index should hold for one file. With no entries, the file leaves the index."""

    file_id: str
    project_id: str
    places: Sequence[str]
    entries: dict[str, T]


@dataclass(frozen=True)
class Within:
    """The entries that a query may see: those in any of `places`, and of `file_ids` when given."""

    workspace_id: str
    places: Sequence[str]
    file_ids: Sequence[str] | None = None


def file_of(key: str) -> str:
    return key[:16]


def place(project_id: str, folder_key: str = "") -> str:
    """A folder as a hex id, so that no user's text ever reaches an index's filter."""
    return hashlib.blake2b(f"{project_id}/{folder_key}".encode(), digest_size=8).hexdigest()


def places_of(project_id: str, path_key: str) -> list[str]:
    """The project's root, and each folder on the way to the file."""
    parts = path_key.split("/")
    return [place(project_id, "/".join(parts[:depth])) for depth in range(len(parts))]
