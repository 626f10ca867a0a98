"""The changes of one commit, made while it holds its project's lock."""

from __future__ import annotations

from typing import Any

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from scrubjay.catalog import backlog
from scrubjay.catalog.files import File
from scrubjay.catalog.scope import Project, lock_project, origin_of
from scrubjay.catalog.tables import files, links, names, projects, revisions
from scrubjay.catalog.values import new_id, now
from scrubjay.ingest import folders, usage
from scrubjay.ingest.content import Content, describe_stored
from scrubjay.ingest.rows import file_row, link_rows, name_rows
from scrubjay.ingest.targets import Site
from scrubjay.notes.paths import is_note
from scrubjay.rpc.v1.common_pb2 import Scope
from scrubjay.runtime.blobs import Blobs
from scrubjay.runtime.settings import Settings

_ADVANCE = update(projects).where(projects.c.id == bindparam("project"))
_UPDATE_FILE = update(files).where(files.c.id == bindparam("file"))
_DELETE_FILE = delete(files).where(files.c.id == bindparam("file"))
_FORGET = [delete(table).where(table.c.file_id == bindparam("file")) for table in (names, links)]
_INSERT = {table: insert(table) for table in (files, names, links, revisions)}


class Changeset:
    """Each method either refuses before it changes anything, or is seen by the next query."""

    def __init__(
        self, connection: Connection, project: Project, scope: Scope, blobs: Blobs, settings: Settings
    ) -> None:
        self.connection = connection
        self.project = project
        self.settings = settings
        self.site = Site(connection, project, settings, scope)
        # For the reply.
        self.warnings: list[str] = []
        self._blobs = blobs
        self._unstored: dict[str, bytes] = {}
        self._revisions: list[dict[str, Any]] = []
        self._seq = lock_project(connection, project)
        self._now = now()

    @property
    def file_ids(self) -> list[str]:
        return list(dict.fromkeys(revision["file_id"] for revision in self._revisions))

    @property
    def note_bytes(self) -> int:
        """How much the commit gives parse to read."""
        kept = (each for each in self._revisions if each["action"] != "deleted")
        return sum(each["size"] for each in kept if is_note(each["path"]))

    @property
    def seq(self) -> int:
        return self._seq

    def read(self, checksum: str) -> bytes:
        data = self._unstored.get(checksum)
        return self._blobs.get(self.project.id, checksum) if data is None else data

    def stored(self, path: str, checksum: str, size: int) -> Content:
        return describe_stored(path, checksum, size, self.read, self.settings)

    def create(self, content: Content) -> File:
        return self._insert(content, new_id(), version=1, created_at=self._now)

    def revive(self, file_id: str, content: Content) -> File:
        """Brings a deleted file back with its history. One that only left the caller's reach is copied."""
        of_file = select(revisions).where(revisions.c.file_id == file_id).limit(1)
        last = self.connection.execute(of_file.order_by(revisions.c.version.desc())).one()
        if not self.project.reach.has(last.path_key):
            return self.create(content)
        created_at = self.connection.execute(of_file.order_by(revisions.c.version)).one().at
        return self._insert(content, file_id, last.version + 1, created_at)

    def update(self, file: File, content: Content) -> File:
        """Give a file new bytes, a new path or both. When it has neither, no revision is made."""
        moved = content.path != file.path
        if not moved and content.checksum == file.checksum:
            return file
        self.project.reach.require(content.path)
        if moved:
            folders.make_room(self.connection, self.project, content.path, moving=file)
        row = self._row(content, file.version + 1)
        self.connection.execute(_UPDATE_FILE, {**row, "file": file.id})
        self._forget(file, left_path=moved)
        row |= {"id": file.id, "created_at": file.created_at}
        return self._index(row, content, "moved" if moved else "updated")

    def delete(self, file: File) -> None:
        self.connection.execute(_DELETE_FILE, {"file": file.id})
        self._forget(file, left_path=True)
        self._add_revision(file._replace(version=file.version + 1), "deleted")

    def record(self, request_id: str, bulk: bool) -> None:
        """Store the blobs, then the revisions that refer to them. The caller commits."""
        if not self._revisions:
            return
        if self._unstored:
            sizes = {checksum: len(data) for checksum, data in self._unstored.items()}
            usage.charge(self.connection, self.project, sizes)
            self._blobs.put(self.project.id, self._unstored)
        origin = origin_of(self.site.scope) | {"request_id": request_id, "at": self._now}
        self.connection.execute(_INSERT[revisions], [revision | origin for revision in self._revisions])
        self.connection.execute(_ADVANCE, {"project": self.project.id, "seq": self._seq})
        backlog.enqueue(
            self.connection, backlog.Stage.PARSE, dict.fromkeys(self.file_ids, self.project.id), bulk
        )

    def _insert(self, content: Content, file_id: str, version: int, created_at: int) -> File:
        self.project.reach.require(content.path)
        folders.make_room(self.connection, self.project, content.path)
        row = self._row(content, version) | {"id": file_id, "created_at": created_at}
        self.connection.execute(_INSERT[files], row)
        return self._index(row, content, "created")

    def _row(self, content: Content, version: int) -> dict[str, Any]:
        return file_row(self.project.slug, content) | {
            "project_id": self.project.id,
            "version": version,
            "seq": self._seq + 1,
            "updated_at": self._now,
        }

    def _index(self, row: dict[str, Any], content: Content, action: str) -> File:
        """Names and link keys go in with the revision, so no read, edit or move waits for parse."""
        file = File(*(row[field] for field in File._fields))
        owner = {"project_id": self.project.id, "file_id": file.id}
        self.connection.execute(_INSERT[names], name_rows(self.project.slug, content, owner))
        if linked := link_rows(content, owner):
            self.connection.execute(_INSERT[links], linked)
        if content.unstored is not None:
            self._unstored[content.checksum] = content.unstored
        self._add_revision(file, action)
        return file

    def _forget(self, file: File, left_path: bool) -> None:
        for statement in _FORGET:
            self.connection.execute(statement, {"file": file.id})
        if left_path:
            folders.prune(self.connection, self.project, file.path_key)

    def _add_revision(self, file: File, action: str) -> None:
        self._seq += 1
        self._revisions.append(
            {"project_id": self.project.id, "seq": self._seq, "file_id": file.id, "version": file.version}
            | {"action": action, "path": file.path, "path_key": file.path_key}
            | {"checksum": file.checksum, "size": file.size}
        )
