"""Reads many blobs for a backup, and lets none through that does not match its checksum."""

from __future__ import annotations

import hashlib
import shlex
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import select

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.scope import Project, require_whole_projects
from scrubjay.catalog.tables import revisions
from scrubjay.catalog.values import batches
from scrubjay.ingest.store import Store
from scrubjay.rpc.v1 import backup_pb2 as pb
from scrubjay.runtime.blobs import MissingBlob

_READERS = 8
# Small blobs are read ahead, this many at a time, since S3 takes milliseconds for each.
_AHEAD = 32
_SMALL_BYTES = 256 * 1024


def read_blobs(store: Store, request: pb.ReadBlobsRequest) -> Iterator[pb.ReadBlobsResponse]:
    require_whole_projects(request.scope)
    project = store.project(request.scope, request.project)

    def whole(blob: tuple[str, int]) -> bytes | None:
        return b"".join(_verified(store, project, *blob)) if blob[1] <= _SMALL_BYTES else None

    with ThreadPoolExecutor(_READERS, "backup") as readers:
        for batch in batches(zip(request.checksums, request.sizes, strict=True), _AHEAD):
            gathered = bytearray()
            for blob, data in zip(batch, readers.map(whole, batch), strict=True):
                for chunk in _verified(store, project, *blob) if data is None else [data]:
                    gathered += chunk
                    if len(gathered) >= _SMALL_BYTES:
                        yield pb.ReadBlobsResponse(chunk=bytes(gathered))
                        gathered.clear()
            yield pb.ReadBlobsResponse(chunk=bytes(gathered))


def _verified(store: Store, project: Project, checksum: str, size: int) -> Iterator[bytes]:
    digest, held = hashlib.sha256(), b""
    try:
        for chunk in store.blobs.stream(project.id, checksum):
            if (size := size - len(chunk)) < 0:
                break
            yield held
            digest.update(held := chunk)
    except MissingBlob:
        raise _lost(store, project, checksum, "missing") from None
    if size or digest.hexdigest() != checksum:
        raise _lost(store, project, checksum, "damaged")
    yield held


def _lost(store: Store, project: Project, checksum: str, fault: str) -> Refusal:
    needing = select(revisions.c.path, revisions.c.version).where(revisions.c.action != "deleted")
    needing = needing.filter_by(project_id=project.id, checksum=checksum, is_pruned=False)
    with store.catalog.reading() as connection:
        revision = connection.execute(needing.order_by(revisions.c.seq.desc()).limit(1)).first()
    if revision is None:
        message = f"History of {project.name} was given up during the backup. Run it again."
        return Refusal(Code.REVISION_CONFLICT, message)
    return Refusal(
        Code.UNAVAILABLE,
        f"The stored bytes of {revision.path}, version {revision.version}, are {fault}. "
        f"See: scrubjay doctor --project {shlex.quote(project.name)}",
    )
