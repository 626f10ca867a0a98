"""The calls behind folder sync: files exactly as given, and the revisions since a cursor."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from sqlalchemy import bindparam, select

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.files import File, file_at
from scrubjay.catalog.scope import Project, find_project, require_write
from scrubjay.catalog.tables import revisions
from scrubjay.catalog.values import iso
from scrubjay.ingest.changeset import Changeset
from scrubjay.ingest.content import Content, describe, describe_stored, require_size
from scrubjay.ingest.store import Store
from scrubjay.ingest.targets import require_checksum
from scrubjay.notes.paths import clean_path
from scrubjay.rpc.v1 import ingest_pb2 as pb
from scrubjay.runtime.blobs import MissingBlob
from scrubjay.runtime.errors import refusing_bad_notes

_PAGE = 2000
_AFTER = (
    select(revisions)
    .where(revisions.c.project_id == bindparam("project"), revisions.c.seq > bindparam("seq"))
    .order_by(revisions.c.seq)
    .limit(_PAGE + 1)
)


def commit(store: Store, request: pb.CommitRequest) -> pb.CommitResponse:
    # Parsing and storing happen before the lock is taken, so single writes get in between.
    require_write(request.scope)
    project = _project(store, request)
    prepared = [_prepare(store, project, change) for change in request.changes]

    def apply(changes: Changeset) -> pb.CommitResponse:
        return pb.CommitResponse(
            outcomes=[_outcome(changes, *pair) for pair in zip(request.changes, prepared, strict=True)]
        )

    inline = zip(request.changes, prepared, strict=True)
    contents = {
        new.checksum: change.content
        for change, new in inline
        if isinstance(new, Content) and change.HasField("content")
    }
    store.blobs.put(project.id, contents)
    return store.commit(request, pb.CommitResponse, apply, request.bulk)


def _prepare(store: Store, project: Project, change: pb.FileChange) -> Content | Refusal | str:
    """A put's content, another change's path, or why the change cannot be made."""
    try:
        with refusing_bad_notes():
            path = clean_path(change.path, store.settings.max_path_bytes)
        if not path:
            raise Refusal(Code.INVALID_ARGUMENT, "A change needs the path of a file.")
        if change.action != "put":
            return path
        if change.HasField("content"):
            return describe(path, change.content, store.settings)._replace(unstored=None)
        size = store.blobs.size(project.id, change.checksum)
        return describe_stored(
            path, change.checksum, size, partial(store.blobs.get, project.id), store.settings
        )
    except MissingBlob:
        return Refusal(Code.NOT_FOUND, f"Give the content of {change.path}, or upload it first.")
    except Refusal as refusal:
        return refusal


def _outcome(changes: Changeset, change: pb.FileChange, prepared: Content | Refusal | str) -> pb.Outcome:
    try:
        if isinstance(prepared, Refusal):
            raise prepared
        file = (
            _put(changes, change, prepared)
            if isinstance(prepared, Content)
            else _relocate(changes, change, prepared)
        )
    except Refusal as refusal:
        return pb.Outcome(file_path=change.path, error=refusal.code, message=refusal.message)
    return pb.Outcome(file_path=file.path, id=file.id, version=file.version, checksum=file.checksum)


def _put(changes: Changeset, change: pb.FileChange, content: Content) -> File:
    file = file_at(changes.connection, changes.project, content.path)
    if file is None and change.base_checksum:
        raise _gone(content.path)
    if file is None:
        return changes.create(content)
    if file.checksum == content.checksum:
        return file
    if not change.base_checksum:
        raise Refusal(Code.ALREADY_EXISTS, f"{file.path} already exists. Give its checksum to replace it.")
    require_checksum(file, change.base_checksum)
    return changes.update(
        file,
        content if content.path == file.path else changes.stored(file.path, content.checksum, content.size),
    )


def _relocate(changes: Changeset, change: pb.FileChange, path: str) -> File:
    source = change.source if change.action == "move" else path
    file = file_at(changes.connection, changes.project, source)
    if file is None:
        raise _gone(source)
    require_checksum(file, change.base_checksum)
    if change.action == "move":
        return changes.update(file, changes.stored(path, file.checksum, file.size))
    changes.delete(file)
    return file._replace(version=file.version + 1)


def _gone(path: str) -> Refusal:
    return Refusal(Code.REVISION_CONFLICT, f"{path} is no longer there. Read the journal, then try again.")


def changes_since(store: Store, request: pb.ChangesRequest) -> pb.ChangesResponse:
    epoch, _, number = request.cursor.partition(":")
    if request.cursor and not (number.isascii() and number.isdigit() and len(number) < 19):
        raise Refusal(Code.INVALID_ARGUMENT, "That cursor is not one of ours. Leave it out to start again.")
    with store.catalog.reading() as connection:
        project = find_project(connection, request.scope, request.project)
        seq = int(number) if epoch == project.epoch else 0
        rows = connection.execute(_AFTER, {"project": project.id, "seq": seq}).all()
    page = rows[:_PAGE]
    response = pb.ChangesResponse(
        cursor=f"{project.epoch}:{page[-1].seq if page else seq}",
        has_more=len(rows) > _PAGE,
        restarted=bool(request.cursor) and epoch != project.epoch,
    )
    for row in page:
        file = {"id": row.file_id, "file_path": row.path, "checksum": row.checksum, "size": row.size}
        response.revisions.add(
            **file, version=row.version, action=row.action, author=row.author, at=iso(row.at)
        )
    return response


def upload(store: Store, requests: Iterator[pb.UploadRequest]) -> pb.UploadResponse:
    first = next(requests)
    require_write(first.scope)

    def chunks() -> Iterator[bytes]:
        size = 0
        for request in requests:
            size += len(request.chunk)
            require_size("The upload", size, store.settings)
            yield request.chunk

    checksum, size = store.blobs.put_stream(_project(store, first).id, chunks())
    return pb.UploadResponse(checksum=checksum, size=size)


def download(store: Store, request: pb.DownloadRequest) -> Iterator[pb.DownloadResponse]:
    project = _project(store, request)
    try:
        for chunk in store.blobs.stream(project.id, request.checksum):
            yield pb.DownloadResponse(chunk=chunk)
    except MissingBlob:
        raise Refusal(Code.NOT_FOUND, f"Project {project.name} holds no file with that checksum.") from None


def _project(store: Store, request: pb.CommitRequest | pb.UploadRequest | pb.DownloadRequest) -> Project:
    with store.catalog.reading() as connection:
        return find_project(connection, request.scope, request.project)
