"""Replays a project's revisions, and refuses any history that ingest could not have written."""

from __future__ import annotations

import sys
from typing import NamedTuple

from scrubjay.archive.errors import Damaged
from scrubjay.archive.records import File, Revision
from scrubjay.notes.errors import NoteError
from scrubjay.notes.paths import clean_path, fold, parent_of


class Head(NamedTuple):
    """A file's last revision."""

    version: int
    # Empty once deleted.
    path: str
    checksum: str
    size: int
    is_pruned: bool
    seq: int
    at: int


class Journal:
    def __init__(self) -> None:
        self.length = 0
        self.heads: dict[str, Head] = {}
        # The blobs that the history needs, with their sizes.
        self.blobs: dict[str, int] = {}

    def add(self, revision: Revision) -> None:
        if fault := self._fault(revision):
            raise Damaged(f"revision {self.length + 1} {fault}")
        self.length += 1
        path = "" if revision.action == "deleted" else revision.path
        self.heads[revision.file_id] = Head(
            revision.version,
            path,
            revision.checksum,
            revision.size,
            revision.is_pruned,
            self.length,
            revision.at,
        )

    def require_files(self, files: list[File]) -> None:
        """They must be what the revisions lead to, and fit on one disk."""
        live = {id: head for id, head in self.heads.items() if head.path}
        listed = {file.id: (file.version, file.path, file.checksum, file.size, False) for file in files}
        if len(listed) != len(files) or listed != {id: head[:5] for id, head in live.items()}:
            raise Damaged("its files are not those that its revisions lead to")
        keys = {fold(file.path): file for file in files}
        for file in files:
            key = fold(file.path)
            other = keys[key]
            while other is file and (key := parent_of(key)):
                other = keys.get(key, file)
            if other is not file:
                raise Damaged(f"{file.path!r} and {other.path!r} cannot both exist")

    def _fault(self, revision: Revision) -> str:
        before = self.heads.get(revision.file_id)
        if revision.seq != self.length + 1:
            return "is missing"
        if revision.version != (before.version if before else 0) + 1:
            return "does not follow its file's last version"
        is_there = before is not None and bool(before.path)
        is_deleted_again = before is not None and revision.action == "deleted"
        if (revision.action == "created") == is_there and not is_deleted_again:
            return f"says {revision.action} of a file that {'exists' if is_there else 'does not exist'}"
        if not _is_clean(revision.path):
            return f"has the path {revision.path[:200]!r}, which no file may have"
        if revision.has_bytes and not revision.checksum:
            return "has no checksum"
        if revision.has_bytes and self.blobs.setdefault(revision.checksum, revision.size) != revision.size:
            return "gives its bytes another size than an earlier one does"
        return ""


def _is_clean(path: str) -> bool:
    try:
        return bool(path) and clean_path(path, sys.maxsize) == path
    except NoteError:
        return False
