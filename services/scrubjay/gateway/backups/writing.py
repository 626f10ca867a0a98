"""Streams a backup of what the caller may manage."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from itertools import islice

from sqlalchemy import Connection

from scrubjay import __version__
from scrubjay.api.backups import Backup
from scrubjay.api.errors import Code, Refusal
from scrubjay.archive import records
from scrubjay.archive.container import Member, Tape, pack
from scrubjay.catalog.scope import Project, visible_projects
from scrubjay.catalog.values import batches, now
from scrubjay.gateway.access import Caller
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.backups.cut import Cut, Part
from scrubjay.gateway.project_access import is_manager, require_manager
from scrubjay.gateway.refusals import refusing_outages
from scrubjay.rpc.v1.backup_pb2 import ReadBlobsRequest


def backup(backend: Backend, caller: Caller, arguments: Backup) -> Iterator[bytes]:
    """Only a refusal before the first chunk is raised. A later one ends the archive."""
    callers, name = backend.across(caller, arguments.project or arguments.workspace), arguments.project
    if backend.folders:
        with backend.catalog.reading() as connection:
            chosen = [project.id for each in callers for project in _managed(connection, each, name)]
        # What was saved in a bound folder a moment ago belongs in the backup.
        for project_id in chosen:
            backend.folders.rescan(project_id)
    with closing(Cut()) as cut:
        with backend.catalog.reading() as connection:
            for each in callers if caller.credential.runs_server and not name else ():
                cut.add_accounts(connection, each)
            for each in callers:
                for project in _managed(connection, each, name):
                    cut.add_project(connection, each, project)
        if not cut.parts:
            message = "You manage no project. An admin backs up any, and an editor those that they created."
            raise Refusal(Code.FORBIDDEN, message)
        yield from pack(_members(backend, cut), report_failure=True)


def _managed(connection: Connection, caller: Caller, name: str | None) -> list[Project]:
    visible = visible_projects(connection, caller.scope, name or "")
    if name:
        require_manager(caller, visible[0])
    return [project for project in visible if is_manager(caller, project)]


def _members(backend: Backend, cut: Cut) -> Iterator[Member]:
    header = records.Header(
        format=records.FORMAT,
        version=records.VERSION,
        scrubjay=__version__,
        created_at=now(),
        parts=[part.name for part in cut.parts],
    )
    yield Member.of(records.HEADER, f"{header.model_dump_json()}\n".encode())
    blobs = cut.blobs.rows()
    for part in cut.parts:
        yield from part.members
        for batch in batches(islice(blobs, part.blobs), 1000):
            tape = Tape(_bytes_of(backend, part, dict(batch)))
            for checksum, size in batch:
                yield Member(f"{part.name}/{records.BLOBS}{checksum}", size, tape.take(size))
            # An empty blob takes nothing from the tape, yet may be what is missing.
            b"".join(tape.rest())


def _bytes_of(backend: Backend, part: Part, sizes: dict[str, int]) -> Iterator[bytes]:
    request = ReadBlobsRequest(
        scope=part.caller.scope, project=part.project_id, checksums=sizes, sizes=sizes.values()
    )
    with refusing_outages(), backend.backups.calling() as metadata:
        yield from (each.chunk for each in backend.backups.stub.ReadBlobs(request, metadata=metadata))
