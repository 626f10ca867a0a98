"""What sync remembers about a path."""

from __future__ import annotations

from typing import Literal, NamedTuple

from scrubjay.client.sync.files import Found


class Head(NamedTuple):
    """A file as the server has it."""

    id: str
    version: int
    path: str
    checksum: str
    size: int


class Base(NamedTuple):
    """The last version that both sides held. `path` is its spelling on disk."""

    head: Head
    path: str
    inode: str = ""
    stamp: str = ""
    aged: bool = False

    @classmethod
    def of(cls, head: Head, found: Found) -> Base:
        return cls(head, found.path, str(found.inode), found.stamp, found.aged)

    def vouches_for(self, found: Found) -> bool:
        """Whether the file is known to be unchanged without reading it."""
        return self.aged and self.stamp == found.stamp and self.path == found.path


class Incoming(NamedTuple):
    """A change on the server that the folder has yet to take. No head: deleted, or moved away."""

    head: Head | None
    checksums: tuple[str, ...]


Action = Literal[
    "upload", "download", "merge", "conflict", "move-cloud", "move-local", "delete-cloud", "delete-local"
]


class Done(NamedTuple):
    """Something that sync did. `to` is a file's new name, or its conflict copy."""

    action: Action
    path: str
    to: str | None = None
