"""Removes the blobs that no revision needs, beside running writes.

A blob leaves the store only under its project's lock, and only while it has no row. So a writer is safe
when it finds or stores the blob under that lock, or when the row was there from before it stored the blob
until its commit. An unchanged `projects.collections` shows the latter.
"""

from __future__ import annotations

import math

from sqlalchemy import ColumnElement, Connection, delete, exists, select, update

from scrubjay.catalog.scope import find_project, hold_project, require_whole_projects
from scrubjay.catalog.tables import blobs, projects, revisions
from scrubjay.catalog.values import SECOND, batches, now
from scrubjay.ingest.past.revisions import HAS_BYTES
from scrubjay.ingest.store import Store
from scrubjay.rpc.v1 import history_pb2 as pb
from scrubjay.runtime.background import Background

# An upload has this long to be named in a commit.
_UPLOAD_GRACE = 24 * 3600 * SECOND


def collect(store: Store, request: pb.CollectRequest) -> pb.CollectResponse:
    require_whole_projects(request.scope)
    with store.catalog.reading() as connection:
        project = find_project(connection, request.scope, request.project)
    return _collect(store, project.id)


def collect_everywhere(store: Store, background: Background) -> None:
    with store.catalog.reading() as connection:
        project_ids = connection.scalars(select(projects.c.id)).all()
    for project_id in project_ids:
        if background.stopping.is_set():
            return
        # Listing a very large project is no stall.
        background.beat(math.inf)
        _collect(store, project_id)


def release(connection: Connection, project_id: str, chosen: ColumnElement[bool]) -> None:
    """Under the project's lock: drops the rows of the chosen blobs that no revision needs."""
    sizes = connection.scalars(
        delete(blobs).where(_unneeded(project_id), chosen).returning(blobs.c.size)
    ).all()
    if sizes:
        counts = {
            "stored_bytes": projects.c.stored_bytes - sum(sizes),
            "collections": projects.c.collections + 1,
        }
        connection.execute(update(projects).where(projects.c.id == project_id).values(counts))


def collections(connection: Connection, project_id: str) -> int:
    return connection.scalar(select(projects.c.collections).where(projects.c.id == project_id)) or 0


def _unneeded(project_id: str) -> ColumnElement[bool]:
    is_needed = exists().where(
        revisions.c.project_id == blobs.c.project_id, revisions.c.checksum == blobs.c.checksum, HAS_BYTES
    )
    return (blobs.c.project_id == project_id) & ~is_needed


def _collect(store: Store, project_id: str) -> pb.CollectResponse:
    """Candidates are found without the lock, and checked again under it a batch at a time."""
    was_committed = exists().where(
        revisions.c.project_id == blobs.c.project_id,
        revisions.c.checksum == blobs.c.checksum,
        revisions.c.at >= blobs.c.uploaded_at,
    )
    is_due = blobs.c.uploaded_at.is_(None) | (blobs.c.uploaded_at < now() - _UPLOAD_GRACE) | was_committed
    with store.catalog.reading() as connection:
        unneeded = connection.scalars(select(blobs.c.checksum).where(_unneeded(project_id), is_due)).all()
    for batch in batches(unneeded):
        with store.catalog.writing() as connection:
            hold_project(connection, project_id)
            release(connection, project_id, blobs.c.checksum.in_(batch) & is_due)
    removed = pb.CollectResponse()
    for stored in map(dict, batches(store.blobs.sizes(project_id))):
        with store.catalog.reading() as connection:
            strays = _strays(connection, project_id, set(stored))
        if strays:
            with store.catalog.writing(durable=False) as connection:
                # Once the project has gone, these may be the blobs of a restore under its old id.
                if hold_project(connection, project_id) is None:
                    break
                strays = _strays(connection, project_id, strays)
                store.blobs.remove(project_id, strays)
            removed.blobs += len(strays)
            removed.bytes += sum(stored[checksum] for checksum in strays)
    return removed


def _strays(connection: Connection, project_id: str, checksums: set[str]) -> set[str]:
    """A revision's blob always has a row. Asking both keeps a lost row from costing the bytes."""
    listed = select(blobs.c.checksum).where(blobs.c.project_id == project_id, blobs.c.checksum.in_(checksums))
    needed = select(revisions.c.checksum).where(
        revisions.c.project_id == project_id, revisions.c.checksum.in_(checksums), HAS_BYTES
    )
    return checksums - set(connection.scalars(listed.union(needed)))
