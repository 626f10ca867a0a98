"""Reads a whole archive, and says what is in it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from scrubjay.api.base import Reply
from scrubjay.archive.container import Member, unpack
from scrubjay.archive.errors import Foreign
from scrubjay.archive.reading import Reader
from scrubjay.archive.records import BLOBS
from scrubjay.client.sync.files import chunks_of


class SavedProject(Reply):
    part: str
    workspace: str
    name: str
    files: int
    revisions: int
    snapshots: int

    def as_text(self) -> str:
        counts = f"files: {self.files:,}, revisions: {self.revisions:,}, snapshots: {self.snapshots:,}"
        return f"Project {self.workspace}/{self.name} ({counts})"


class SavedAccounts(Reply):
    part: str
    workspace: str
    members: int
    keys: int

    def as_text(self) -> str:
        return f"Accounts of {self.workspace} (members: {self.members:,}, keys: {self.keys:,})"


class Contents(Reply):
    accounts: list[SavedAccounts]
    projects: list[SavedProject]


def verify(chunks: Iterable[bytes]) -> Contents:
    """Refuses an archive in which anything is missing, changed or out of place."""
    reader, contents = Reader(chunks), Contents(accounts=[], projects=[])
    for part in reader.header.parts:
        if part.startswith("workspaces/"):
            contents.accounts.append(_accounts(reader, part))
        else:
            contents.projects.append(_project(reader, part))
    reader.end()
    return contents


def blobs_in(path: Path, checksums: Collection[str]) -> Iterator[Member]:
    """Those that it has, each named by its checksum but unchecked. None, unless the file is a backup."""
    with suppress(OSError, Foreign), path.open("rb") as file:
        for member in unpack(chunks_of(file)) if checksums else ():
            if (checksum := member.name.rpartition(BLOBS)[2]) in checksums:
                yield member._replace(name=checksum)


def _accounts(reader: Reader, part: str) -> SavedAccounts:
    workspace = reader.workspace(part)
    _count(reader.audit(part))
    return SavedAccounts(
        part=part,
        workspace=workspace.name,
        members=sum(each.role is not None for each in workspace.members),
        keys=sum(each.revoked_at is None for each in workspace.keys),
    )


def _project(reader: Reader, part: str) -> SavedProject:
    project = reader.project(part)
    saved = SavedProject(
        part=part,
        workspace=project.workspace,
        name=project.name,
        revisions=_count(reader.revisions(part)),
        files=len(reader.files(part)),
        snapshots=len(reader.snapshots(part)),
    )
    _count(reader.blobs(part))
    return saved


def _count(items: Iterable[object]) -> int:
    return sum(1 for _ in items)
