"""Gives old versions up: by age, or all of one file's. Their rows stay, so no cursor ever meets a gap."""

from __future__ import annotations

from posixpath import join

from sqlalchemy import ColumnElement, Connection, exists, func, select, update

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.writing import some
from scrubjay.catalog.files import File, files_with_ids
from scrubjay.catalog.scope import Project, find_project, lock_project, require_whole_projects
from scrubjay.catalog.tables import blobs, files, requests, revisions, snapshots
from scrubjay.catalog.values import batches
from scrubjay.ingest import collecting
from scrubjay.ingest.changeset import Changeset
from scrubjay.ingest.past import lookup
from scrubjay.ingest.past.pages import pages_above
from scrubjay.ingest.past.revisions import HAS_BYTES
from scrubjay.ingest.store import Store
from scrubjay.notes.paths import fold, is_note, parent_of
from scrubjay.rpc.v1 import history_pb2 as pb


def prune(store: Store, request: pb.PruneHistoryRequest) -> pb.PruneHistoryResponse:
    """A version goes once it was replaced before the time given, so the project as of then stays whole."""
    require_whole_projects(request.scope)
    with store.catalog.writing() as connection:
        project = find_project(connection, request.scope, request.project)
        lock_project(connection, project)
        successor = revisions.alias()
        in_snapshot = exists().where(
            snapshots.c.project_id == project.id,
            snapshots.c.seq >= revisions.c.seq,
            snapshots.c.seq < successor.c.seq,
        )
        is_replaced = exists().where(
            successor.c.file_id == revisions.c.file_id,
            successor.c.version == revisions.c.version + 1,
            successor.c.at < request.before,
            ~in_snapshot.correlate_except(snapshots),
        )
        doomed = (revisions.c.project_id == project.id) & HAS_BYTES & is_replaced
        restorable = _restorable_deleted_files(connection, project)
        pruned = connection.execute(update(revisions).where(doomed).values(is_pruned=True)).rowcount
        lost = restorable - _restorable_deleted_files(connection, project)
        if request.dry_run:
            connection.rollback()
    return pb.PruneHistoryResponse(versions=pruned, deleted_files=lost)


def purge(store: Store, request: pb.PurgeRequest) -> pb.PurgeResponse:
    require_whole_projects(request.scope)

    def apply(changes: Changeset) -> pb.PurgeResponse:
        connection, project = changes.connection, changes.project
        file, is_deleted = lookup.find(store, connection, project, request.identifier, to_change=True)
        if request.keep_current and is_deleted:
            raise Refusal(Code.INVALID_ARGUMENT, f"{file.path} is deleted, so it has no current version.")
        doomed = (revisions.c.file_id == file.id) & (revisions.c.checksum != "")
        if request.keep_current:
            doomed &= revisions.c.version < file.version
        checksums = set(connection.scalars(select(revisions.c.checksum).where(doomed)))
        pages = pages_above(changes, file)
        response = pb.PurgeResponse(id=file.id, versions=_blank(connection, project, file.id, doomed))
        if not (is_deleted or request.keep_current):
            _delete_nameless(changes, file)
        if pages:
            _purge_pages(changes, pages)
            response.warnings.append(
                "The generated index and log pages above it may name it, so they go too. "
                "`scrubjay wiki rebuild` writes new ones."
            )
        for batch in batches(checksums.union(*pages.values())):
            collecting.release(connection, project.id, blobs.c.checksum.in_(batch))
        response.warnings.extend(_copies(connection, project, file, checksums))
        if project.is_read_only and not (is_deleted or request.keep_current):
            response.warnings.append(
                "This project follows a folder. While the file is in it, it will come back: remove it there."
            )
        if request.dry_run:
            response.file_path = file.path
        return response

    return store.commit(request, pb.PurgeResponse, apply)


def _purge_pages(changes: Changeset, pages: dict[str, set[str]]) -> None:
    present = files_with_ids(changes.connection, pages)
    for page_id, checksums in pages.items():
        for batch in batches(checksums):
            doomed = (revisions.c.file_id == page_id) & revisions.c.checksum.in_(batch)
            _blank(changes.connection, changes.project, page_id, doomed)
        if page_id in present and present[page_id].checksum in checksums:
            _delete_nameless(changes, present[page_id])


def _delete_nameless(changes: Changeset, file: File) -> None:
    path = _nameless(file.id, file.path)
    changes.delete(file._replace(path=path, path_key=fold(path), checksum="", size=0))


def _blank(connection: Connection, project: Project, file_id: str, doomed: ColumnElement[bool]) -> int:
    """A name may be the secret, and a checksum confirms a guess at it. Stored replies hold both."""
    replies = update(requests).where(
        requests.c.project_id == project.id, requests.c.id.in_(select(revisions.c.request_id).where(doomed))
    )
    connection.execute(replies.values(fingerprint="", response=b""))
    count = 0
    for path in connection.scalars(select(revisions.c.path).where(doomed).distinct()).all():
        nameless = _nameless(file_id, path)
        blank = {"path": nameless, "path_key": fold(nameless), "checksum": "", "size": 0, "is_pruned": True}
        count += connection.execute(
            update(revisions).where(doomed, revisions.c.path == path).values(blank)
        ).rowcount
    return count


def _nameless(file_id: str, path: str) -> str:
    """The folder stays, since it decides who may see the revision."""
    return join(parent_of(path), f"purged-{file_id}{'.md' if is_note(path) else ''}")


def _copies(connection: Connection, project: Project, file: File, checksums: set[str]) -> list[str]:
    others = select(revisions.c.path).where(
        revisions.c.project_id == project.id, revisions.c.file_id != file.id, HAS_BYTES
    )
    paths = {
        path
        for batch in batches(checksums)
        for path in connection.scalars(others.where(revisions.c.checksum.in_(batch), revisions.c.size > 0))
    }
    return (
        [f"The same bytes are also in the history of {some(sorted(paths))}. Purge that too."] if paths else []
    )


def _restorable_deleted_files(connection: Connection, project: Project) -> int:
    is_deleted = ~exists().where(files.c.id == revisions.c.file_id)
    count = select(func.count(revisions.c.file_id.distinct()))
    return connection.execute(
        count.where(revisions.c.project_id == project.id, HAS_BYTES, is_deleted)
    ).scalar_one()
