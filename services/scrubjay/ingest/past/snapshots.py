"""A snapshot is a mark in the journal. It copies nothing, and keeps its versions from being pruned."""

from __future__ import annotations

from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, and_, delete, exists, insert, select, true

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.files import FILE_COLUMNS, File, files_with_ids
from scrubjay.catalog.reach import is_under
from scrubjay.catalog.scope import Project, find_project, origin_of, require_all_folders
from scrubjay.catalog.tables import files, projects, revisions, snapshots
from scrubjay.catalog.values import iso, new_id, now
from scrubjay.ingest.changeset import Changeset
from scrubjay.ingest.past.revisions import REVISION_COLUMNS, Revision
from scrubjay.ingest.past.rewinding import Rewind, State
from scrubjay.ingest.store import Store
from scrubjay.notes.paths import clean_path, fold
from scrubjay.rpc.v1 import history_pb2 as pb

_Mark = Row[*tuple[Any, ...]]
_MARKS = select(snapshots, (projects.c.seq - snapshots.c.seq).label("changes_since")).join(projects)


def create(store: Store, request: pb.CreateSnapshotRequest) -> pb.CreateSnapshotResponse:
    require_all_folders(request.scope)

    def apply(changes: Changeset) -> pb.CreateSnapshotResponse:
        connection, project = changes.connection, changes.project
        if request.name and _find(connection, project, request.name):
            message = f"{project.name} already has a snapshot {request.name!r}. Choose another name."
            raise Refusal(Code.ALREADY_EXISTS, message)
        mark = {"id": new_id(), "name": request.name, "seq": changes.seq, "at": now()}
        connection.execute(insert(snapshots), {**mark, "project_id": project.id, **origin_of(request.scope)})
        return pb.CreateSnapshotResponse(snapshot=_describe(_named(connection, project, str(mark["id"]))))

    return store.commit(request, pb.CreateSnapshotResponse, apply)


def list_all(store: Store, request: pb.ListSnapshotsRequest) -> pb.ListSnapshotsResponse:
    require_all_folders(request.scope)
    with store.catalog.reading() as connection:
        project = find_project(connection, request.scope, request.project)
        newest = _MARKS.where(snapshots.c.project_id == project.id).order_by(snapshots.c.at.desc())
        rows = connection.execute(_page(newest, request)).all()
    return pb.ListSnapshotsResponse(
        results=map(_describe, rows[: request.page_size]), has_more=len(rows) > request.page_size
    )


def browse(store: Store, request: pb.BrowseSnapshotRequest) -> pb.BrowseSnapshotResponse:
    require_all_folders(request.scope)
    path = clean_path(request.path, store.settings.max_path_bytes)
    with store.catalog.reading() as connection:
        project = find_project(connection, request.scope, request.project)
        listed = _files_then(_named(connection, project, request.snapshot), path)
        found = [Revision(*row) for row in connection.execute(_page(listed, request))]
    if path and not found and request.page == 1:
        raise _nothing_at(path)
    response = pb.BrowseSnapshotResponse(has_more=len(found) > request.page_size)
    for each in found[: request.page_size]:
        same = {name: getattr(each, name) for name in ("version", "checksum", "size")}
        response.results.add(id=each.file_id, file_path=each.path, updated_at=iso(each.at), **same)
    return response


def remove(store: Store, request: pb.DeleteSnapshotRequest) -> pb.DeleteSnapshotResponse:
    require_all_folders(request.scope)

    def apply(changes: Changeset) -> pb.DeleteSnapshotResponse:
        mark = _named(changes.connection, changes.project, request.snapshot)
        changes.connection.execute(delete(snapshots).filter_by(project_id=mark.project_id, id=mark.id))
        return pb.DeleteSnapshotResponse(snapshot=_describe(mark))

    return store.commit(request, pb.DeleteSnapshotResponse, apply)


def restore(store: Store, request: pb.RestoreSnapshotRequest) -> pb.RestoreSnapshotResponse:
    require_all_folders(request.scope)
    path = clean_path(request.path, store.settings.max_path_bytes)

    def apply(changes: Changeset) -> pb.RestoreSnapshotResponse:
        connection, rewind = changes.connection, Rewind(changes, displaces=True)
        mark = _named(connection, changes.project, request.snapshot)
        then = [Revision(*row) for row in connection.execute(_files_then(mark, path))]
        if path and not then:
            raise _nothing_at(path)
        present = files_with_ids(connection, (each.file_id for each in then))
        wanted: dict[str, State | None] = {}
        for old in then:
            file = present.get(old.file_id)
            if file and file.locked and (file.path, file.checksum) != (old.path, old.checksum):
                rewind.note("skipped", file.path, "it is locked")
            else:
                wanted[old.file_id] = State(old.path, old.checksum, old.size)
        taken = {each.path_key for each in then}
        for file in [File(*row) for row in connection.execute(_files_made_since(mark, path))]:
            if request.delete_new and file.locked:
                rewind.note("skipped", file.path, "it is locked")
            elif request.delete_new:
                wanted[file.id] = None
            elif file.path_key not in taken:
                rewind.note("kept", file.path, "newer than the snapshot")
        rewind.apply(wanted)
        return pb.RestoreSnapshotResponse(**rewind.report())

    return store.commit(request, pb.RestoreSnapshotResponse, apply)


def _last_before(mark: _Mark) -> ColumnElement[bool]:
    """Of each file that was there at the mark, the revision that it had."""
    later = revisions.alias()
    is_replaced = exists().where(
        later.c.file_id == revisions.c.file_id,
        later.c.version == revisions.c.version + 1,
        later.c.seq <= mark.seq,
    )
    up_to_mark = revisions.c.project_id == mark.project_id, revisions.c.seq <= mark.seq
    return and_(*up_to_mark, revisions.c.action != "deleted", ~is_replaced)


def _files_then(mark: _Mark, path: str) -> Select[*tuple[Any, ...]]:
    """Without those that have been purged."""
    held = select(*REVISION_COLUMNS).where(_last_before(mark), ~revisions.c.is_pruned)
    return held.where(_at_or_under(revisions.c.path_key, path)).order_by(revisions.c.path_key)


def _files_made_since(mark: _Mark, path: str) -> Select[*tuple[Any, ...]]:
    was_there = exists().where(revisions.c.file_id == files.c.id, _last_before(mark))
    changed = select(*FILE_COLUMNS).where(files.c.project_id == mark.project_id, files.c.seq > mark.seq)
    return changed.where(_at_or_under(files.c.path_key, path), ~was_there)


def _at_or_under(path_key: ColumnElement[str], path: str) -> ColumnElement[bool]:
    return (path_key == fold(path)) | is_under(path_key, fold(path)) if path else true()


def _page(
    statement: Select[*tuple[Any, ...]], request: pb.ListSnapshotsRequest | pb.BrowseSnapshotRequest
) -> Select[*tuple[Any, ...]]:
    return statement.offset((request.page - 1) * request.page_size).limit(request.page_size + 1)


def _find(connection: Connection, project: Project, name: str) -> _Mark | None:
    called = (snapshots.c.id == name) | (snapshots.c.name == name)
    return connection.execute(_MARKS.where(snapshots.c.project_id == project.id, called)).first()


def _named(connection: Connection, project: Project, name: str) -> _Mark:
    if mark := _find(connection, project, name):
        return mark
    message = f"{project.name} has no snapshot {name[:200]!r}. See `scrubjay snapshot list`."
    raise Refusal(Code.NOT_FOUND, message)


def _nothing_at(path: str) -> Refusal:
    return Refusal(Code.NOT_FOUND, f"The snapshot has nothing at {path}. See `scrubjay snapshot browse`.")


def _describe(mark: _Mark) -> pb.Snapshot:
    return pb.Snapshot(
        id=mark.id, name=mark.name, author=mark.author, at=iso(mark.at), changes_since=mark.changes_since
    )
