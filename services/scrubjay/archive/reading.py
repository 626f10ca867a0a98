"""Reads an archive from front to back, in the one order that it may have, and checks all that passes."""

from __future__ import annotations

import hashlib
from collections import deque
from collections.abc import Iterable, Iterator
from typing import TypeVar

from pydantic import ValidationError

from scrubjay.api.errors import Code, Refusal
from scrubjay.archive import records
from scrubjay.archive.container import Member, unpack
from scrubjay.archive.errors import Damaged, Foreign
from scrubjay.archive.journal import Journal

R = TypeVar("R", bound=records.Record)

_DOCUMENT_BYTES = 32 << 20
_LINE_BYTES = 1 << 20


class _Label(records.Record):
    """All that every version's header has."""

    format: str
    version: int


class Reader:
    """Call the methods of a part in the order in which they stand here, and exhaust each."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._members = unpack(chunks)
        self.header = _header(next(self._members, None))

    def only_part(self, kind: str) -> str:
        if len(self.header.parts) != 1 or not self.header.parts[0].startswith(kind):
            message = (
                f"This call takes an archive with one of the {kind}, and no more. Use `scrubjay restore`."
            )
            raise Refusal(Code.INVALID_ARGUMENT, message)
        return self.header.parts[0]

    def workspace(self, part: str) -> records.Workspace:
        workspace = _document(self._expect(part, records.WORKSPACE), records.Workspace)
        members, keys = workspace.members, workspace.keys
        for values in (
            *([each.id for each in members], [each.name for each in members]),
            *([each.id for each in keys], [each.digest for each in keys]),
        ):
            if len(set(values)) != len(values):
                raise Damaged(f"{part} lists a member or a key twice")
        if {key.member_id for key in keys} - {member.id for member in members}:
            raise Damaged(f"{part} has a key of nobody's")
        return workspace

    def audit(self, part: str) -> Iterator[records.AccessChange]:
        return _lines(self._expect(part, records.AUDIT), records.AccessChange)

    def project(self, part: str) -> records.Project:
        self._project = _document(self._expect(part, records.PROJECT), records.Project)
        self.journal = Journal()
        return self._project

    def revisions(self, part: str) -> Iterator[records.Revision]:
        for revision in _lines(self._expect(part, records.REVISIONS), records.Revision):
            self.journal.add(revision)
            if self.journal.length > self._project.revisions:
                break
            yield revision
        if self.journal.length != self._project.revisions:
            raise Damaged(f"{part} should have {self._project.revisions:,} revisions")

    def files(self, part: str) -> list[records.File]:
        files: list[records.File] = []
        for file in _lines(self._expect(part, records.FILES), records.File):
            files.append(file)
            if len(files) > len(self.journal.heads):
                break
        self.journal.require_files(files)
        return files

    def snapshots(self, part: str) -> list[records.Snapshot]:
        snapshots = list(_lines(_small(self._expect(part, records.SNAPSHOTS)), records.Snapshot))
        if len({each.id for each in snapshots if each.seq <= self.journal.length}) != len(snapshots):
            raise Damaged(f"{part} has a snapshot twice, or of a revision that it lacks")
        return snapshots

    def blobs(self, part: str) -> Iterator[Member]:
        """Each is named by its checksum, and its chunks end with a refusal if they do not match it."""
        for checksum, size in sorted(self.journal.blobs.items()):
            member = self._expect(part, records.BLOBS + checksum)
            if member.size != size:
                raise Damaged(f"{member.name} should have {size:,} bytes")
            blob = Member(checksum, size, _matching(member, checksum))
            yield blob
            deque(blob.chunks, 0)

    def end(self) -> None:
        if extra := next(self._members, None):
            raise Damaged(f"{extra.name!r} does not belong in it")

    def _expect(self, part: str, name: str) -> Member:
        member = next(self._members, None)
        if member is None or member.name != f"{part}/{name}":
            raise Damaged(
                f"{part}/{name} is missing" + (f", and {member.name!r} has its place" if member else "")
            )
        return member


def _header(member: Member | None) -> records.Header:
    if member is None or member.name != records.HEADER:
        raise Foreign
    text = b"".join(_small(member).chunks)
    label = _parse(text, _Label, member.name)
    if label.format != records.FORMAT:
        raise Foreign
    if label.version > records.VERSION:
        raise Refusal(
            Code.INVALID_ARGUMENT,
            f"The backup has format {label.version}, from a newer Scrubjay, and this one reads up to "
            f"{records.VERSION}. Upgrade to restore it.",
        )
    header = _parse(text, records.Header, member.name)
    if len(set(header.parts)) != len(header.parts):
        raise Damaged(f"{member.name} lists a part twice")
    return header


def _small(member: Member) -> Member:
    if member.size > _DOCUMENT_BYTES:
        raise Damaged(f"{member.name} has over {_DOCUMENT_BYTES:,} bytes")
    return member


def _document(member: Member, kind: type[R]) -> R:
    return _parse(b"".join(_small(member).chunks), kind, member.name)


def _lines(member: Member, kind: type[R]) -> Iterator[R]:
    rest, number = b"", 0
    for chunk in member.chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        for line in lines:
            number += 1
            yield _parse(line, kind, f"line {number} of {member.name}")
        if len(rest) > _LINE_BYTES:
            break
    if rest:
        raise Damaged(f"line {number + 1} of {member.name} has no end")


def _parse(text: bytes, kind: type[R], place: str) -> R:
    try:
        return kind.model_validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = ": ".join([*map(str, fault["loc"][:3]), fault["msg"]])
        raise Damaged(f"{place} cannot be read ({cause[:300]})") from None


def _matching(member: Member, checksum: str) -> Iterator[bytes]:
    digest = hashlib.sha256()
    for chunk in member.chunks:
        digest.update(chunk)
        yield chunk
    if digest.hexdigest() != checksum:
        raise Damaged(f"the bytes of {member.name} do not match its name")
