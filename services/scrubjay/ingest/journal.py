"""The commit behind folder sync: files exactly as given, each on the base that its sender saw."""

from __future__ import annotations

from functools import partial

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.files import File, file_at
from scrubjay.catalog.scope import Project, lock_project, require_changeable, require_write
from scrubjay.ingest import collecting, usage
from scrubjay.ingest.backups import claims
from scrubjay.ingest.changeset import Changeset
from scrubjay.ingest.content import Content, describe, describe_stored
from scrubjay.ingest.store import Store
from scrubjay.ingest.targets import require_checksum
from scrubjay.ingest.transfers import require_known
from scrubjay.notes.paths import clean_path
from scrubjay.rpc.v1 import ingest_pb2 as pb
from scrubjay.rpc.v1.common_pb2 import Scope
from scrubjay.runtime.blobs import MissingBlob
from scrubjay.runtime.errors import refusing_bad_notes


def commit(store: Store, request: pb.CommitRequest) -> pb.CommitResponse:
    # Parsing and storing happen before the lock is taken, so single writes get in between.
    require_write(request.scope)
    project = store.project(request.scope, request.project)
    if not request.mirror:
        require_changeable(project)
    prepared = [_prepare(store, project, request.scope, change) for change in request.changes]

    inline = zip(request.changes, prepared, strict=True)
    contents = {
        new.checksum: change.content
        for change, new in inline
        if isinstance(new, Content) and change.HasField("content")
    }
    collections = None
    if contents:
        with store.catalog.writing(durable=False) as connection:
            lock_project(connection, project)
            usage.charge(connection, project, {checksum: len(data) for checksum, data in contents.items()})
            collections = collecting.collections(connection, project.id)
        store.blobs.put(project.id, contents)

    def apply(changes: Changeset) -> pb.CommitResponse:
        was_collected = collections != collecting.collections(changes.connection, project.id)
        return pb.CommitResponse(
            outcomes=[
                _outcome(changes, change, _still_stored(store, changes, change, new, was_collected))
                for change, new in zip(request.changes, prepared, strict=True)
            ]
        )

    # By now its name may be another project's, which lacks these blobs.
    request.project = project.id
    with claims.storing(store, project.id):
        return store.commit(request, pb.CommitResponse, apply, request.bulk)


def _prepare(store: Store, project: Project, scope: Scope, change: pb.FileChange) -> Content | Refusal | str:
    """A put's content, another change's path, or why the change cannot be made."""
    try:
        with refusing_bad_notes():
            path = clean_path(change.path, store.settings.max_path_bytes)
        if not path:
            raise Refusal(Code.INVALID_ARGUMENT, "A change needs the path of a file.")
        project.reach.require(path)
        if change.action != "put":
            return path
        if change.HasField("content"):
            return describe(path, change.content, store.settings)._replace(unstored=None)
        require_known(store, project, scope, change.checksum)
        size = store.blobs.size(project.id, change.checksum)
        return describe_stored(
            path, change.checksum, size, partial(store.blobs.get, project.id), store.settings
        )
    except MissingBlob:
        return _not_uploaded(change)
    except Refusal as refusal:
        return refusal


def _still_stored(
    store: Store, changes: Changeset, change: pb.FileChange, new: Content | Refusal | str, was_collected: bool
) -> Content | Refusal | str:
    """Until the lock was taken, the blob could be collected."""
    if not isinstance(new, Content):
        return new
    if change.HasField("content"):
        return new._replace(unstored=change.content) if was_collected else new
    try:
        store.blobs.size(changes.project.id, new.checksum)
    except MissingBlob:
        return _not_uploaded(change)
    usage.charge(changes.connection, changes.project, {new.checksum: new.size}, enforce=False)
    return new


def _not_uploaded(change: pb.FileChange) -> Refusal:
    return Refusal(Code.NOT_FOUND, f"Give the content of {change.path}, or upload it first.")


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
