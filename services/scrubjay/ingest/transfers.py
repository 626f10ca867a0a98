"""Streams files into and out of the blob store."""

from __future__ import annotations

from collections.abc import Iterator

from sqlalchemy import exists, select, update

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.scope import Project, lock_project, require_write
from scrubjay.catalog.tables import blobs, revisions
from scrubjay.catalog.values import now
from scrubjay.ingest import usage
from scrubjay.ingest.backups import claims
from scrubjay.ingest.content import require_size
from scrubjay.ingest.store import Store
from scrubjay.rpc.v1 import ingest_pb2 as pb
from scrubjay.rpc.v1.common_pb2 import Scope
from scrubjay.runtime.blobs import MissingBlob


def upload(store: Store, requests: Iterator[pb.UploadRequest]) -> pb.UploadResponse:
    first = next(requests)
    require_write(first.scope)
    project = store.project(first.scope, first.project)

    def chunks() -> Iterator[bytes]:
        size = 0
        for request in requests:
            size += len(request.chunk)
            require_size("The upload", size, store.settings)
            yield request.chunk
        # Asked last, since other uploads may have ended meanwhile. A refusal here still stores nothing.
        with store.catalog.reading() as connection:
            usage.require_room(project, size, usage.room_left(connection, project))

    checksum, size = store.blobs.put_stream(project.id, chunks())
    with claims.storing(store, project.id), store.catalog.writing() as connection:
        lock_project(connection, project)
        try:
            store.blobs.size(project.id, checksum)
        except MissingBlob:
            raise Refusal(
                Code.UNAVAILABLE, "The upload met a collection of unused blobs. Try again."
            ) from None
        usage.charge(connection, project, {checksum: size}, enforce=False)
        this_blob = update(blobs).where(blobs.c.project_id == project.id, blobs.c.checksum == checksum)
        connection.execute(this_blob.values(uploader=first.scope.key_id, uploaded_at=now()))
    return pb.UploadResponse(checksum=checksum, size=size)


def download(store: Store, request: pb.DownloadRequest) -> Iterator[pb.DownloadResponse]:
    project = store.project(request.scope, request.project)
    try:
        require_known(store, project, request.scope, request.checksum)
        for chunk in store.blobs.stream(project.id, request.checksum):
            yield pb.DownloadResponse(chunk=chunk)
    except MissingBlob:
        raise Refusal(Code.NOT_FOUND, f"Project {project.name} holds no file with that checksum.") from None


def require_known(store: Store, project: Project, scope: Scope, checksum: str) -> None:
    """A checksum is no password: a limited key must have had the bytes in its folders, or sent them."""
    if not project.reach.folders:
        return
    in_reach = exists().where(
        revisions.c.project_id == project.id,
        revisions.c.checksum == checksum,
        project.reach.clause(revisions.c.path_key),
    )
    uploaded = exists().where(
        blobs.c.project_id == project.id, blobs.c.checksum == checksum, blobs.c.uploader == scope.key_id
    )
    with store.catalog.reading() as connection:
        if not connection.scalar(select(in_reach | uploaded)):
            raise MissingBlob(checksum)
