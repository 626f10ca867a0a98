"""bm_history: one file's versions, across its moves and its deletion."""

from __future__ import annotations

from difflib import unified_diff
from io import StringIO

from sqlalchemy import Connection

from scrubjay.api.errors import Code, Refusal, require_range
from scrubjay.catalog.files import File
from scrubjay.catalog.scope import Project, find_project
from scrubjay.catalog.tables import revisions
from scrubjay.catalog.values import iso
from scrubjay.ingest import targets
from scrubjay.ingest.changeset import Changeset
from scrubjay.ingest.past import lookup
from scrubjay.ingest.past.revisions import Revision, first, newest_first, numbered, require_bytes
from scrubjay.ingest.past.rewinding import beside
from scrubjay.ingest.store import Store
from scrubjay.notes.encoding import decode
from scrubjay.notes.errors import NoteError
from scrubjay.rpc.v1 import history_pb2 as pb

_LONGEST_DIFF = 200_000
# Comparing is quadratic at worst.
_MOST_LINES = 20_000


def list_versions(store: Store, request: pb.ListVersionsRequest) -> pb.ListVersionsResponse:
    with store.catalog.reading() as connection:
        project = find_project(connection, request.scope, request.project, request.identifier)
        file, is_deleted = lookup.find(store, connection, project, request.identifier)
        page = newest_first(project, file.id).offset((request.page - 1) * request.page_size)
        found = [Revision(*row) for row in connection.execute(page.limit(request.page_size + 1))]
        others = lookup.predecessors(connection, project, file)
    return pb.ListVersionsResponse(
        note=file.keys(project),
        project_id=project.id,
        deleted=is_deleted,
        results=map(_describe, found[: request.page_size]),
        has_more=len(found) > request.page_size,
        warnings=[
            f"Another file at this path was deleted on {iso(each.at)[:10]}. Its identifier is {each.file_id}."
            for each in others[:10]
        ],
    )


def diff(store: Store, request: pb.DiffVersionsRequest) -> pb.DiffVersionsResponse:
    with store.catalog.reading() as connection:
        project = find_project(connection, request.scope, request.project, request.identifier)
        file, is_deleted = lookup.find(store, connection, project, request.identifier)
        old, new = _compared(connection, project, file, request)
    response = pb.DiffVersionsResponse(note=file.keys(project), deleted=is_deleted)
    before, after = _lines(store, project, old), _lines(store, project, new)
    if before is None or after is None:
        response.warnings.append("These versions are not text, or too long to compare. Read each by itself.")
        return response
    changes = unified_diff(before, after, _label(old), _label(new))
    text = "".join(
        line if line.endswith(("\n", "\r")) else f"{line}\n\\ No newline at end of file\n" for line in changes
    )
    response.diff = text[:_LONGEST_DIFF]
    if len(text) > _LONGEST_DIFF:
        response.warnings.append(
            f"The diff is cut at {_LONGEST_DIFF:,} characters. Read each version instead."
        )
    if old and old.path != new.path:
        response.warnings.append(
            f"Version {old.version} is {old.path}, and version {new.version} is {new.path}."
        )
    return response


def restore(store: Store, request: pb.RestoreVersionRequest) -> pb.RestoreVersionResponse:
    def apply(changes: Changeset) -> pb.RestoreVersionResponse:
        connection, project = changes.connection, changes.project
        file, is_deleted = lookup.find(store, connection, project, request.identifier, to_change=True)
        targets.require_changeable(file, request.expected_checksum)
        if request.HasField("version"):
            require_range("version", request.version, 1, file.version)
            old = numbered(connection, project, file.id, request.version)
        else:
            old = _before_deletion(connection, project, file, is_deleted)
        require_bytes(old)
        path = beside(changes, file.path, "restored") if is_deleted else file.path
        content = changes.stored(path, old.checksum, old.size)
        restored = changes.revive(file.id, content) if is_deleted else changes.update(file, content)
        return pb.RestoreVersionResponse(
            note=restored.keys(project),
            restored_version=old.version,
            warnings=[f"{file.path} is taken, so it came back as {path}."] if path != file.path else [],
        )

    return store.commit(request, pb.RestoreVersionResponse, apply)


def _before_deletion(connection: Connection, project: Project, file: File, is_deleted: bool) -> Revision:
    last = first(connection, newest_first(project, file.id).where(revisions.c.action != "deleted"))
    if last is None or not is_deleted:
        message = f"{file.path} is not deleted. Say which version to restore, from 1 to {file.version}."
        raise Refusal(Code.INVALID_ARGUMENT, message)
    return last


def _compared(
    connection: Connection, project: Project, file: File, request: pb.DiffVersionsRequest
) -> tuple[Revision | None, Revision]:
    """Up to the latest version unless another is given. One version alone is compared with the one before."""
    to_version = request.to_version if request.HasField("to_version") else file.version
    version = request.version if request.HasField("version") else to_version
    require_range("to_version", to_version, 1, file.version)
    require_range("version", version, 1, file.version)
    new = numbered(connection, project, file.id, to_version)
    if version != to_version:
        return numbered(connection, project, file.id, version), new
    return first(connection, newest_first(project, file.id).where(revisions.c.version < version)), new


def _lines(store: Store, project: Project, revision: Revision | None) -> list[str] | None:
    if revision is None or revision.is_deletion:
        return []
    if require_bytes(revision).size > store.settings.max_note_bytes:
        return None
    try:
        lines = list(StringIO(decode(store.blobs.get(project.id, revision.checksum)).text, newline=""))
    except NoteError:
        return None
    return lines if len(lines) <= _MOST_LINES else None


def _label(revision: Revision | None) -> str:
    return f"{revision.path}\tversion {revision.version}" if revision else "/dev/null"


def _describe(revision: Revision) -> pb.Version:
    shared = {name: getattr(revision, name) for name in ("version", "action", "checksum", "size", "author")}
    return pb.Version(
        **shared,
        file_path=revision.path,
        key=revision.key,
        agent=revision.agent,
        at=iso(revision.at),
        pruned=revision.is_pruned,
    )
