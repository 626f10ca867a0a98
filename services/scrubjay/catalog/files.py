"""A project's current files, by id, path and folder."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, or_, select

from scrubjay.catalog.lists import is_among
from scrubjay.catalog.reach import is_under
from scrubjay.catalog.scope import Project
from scrubjay.catalog.tables import files
from scrubjay.catalog.values import iso
from scrubjay.notes.generated import GENERATED
from scrubjay.notes.images import EXTENSIONS
from scrubjay.notes.paths import fold
from scrubjay.rpc.v1.common_pb2 import NoteKeys


class File(NamedTuple):
    id: str
    project_id: str
    path: str
    path_key: str
    title: str
    permalink: str
    locked: bool
    checksum: str
    size: int
    version: int
    created_at: int
    updated_at: int

    def keys(self, project: Project) -> NoteKeys:
        return NoteKeys(
            id=self.id,
            project=project.name,
            title=self.title,
            permalink=self.permalink,
            file_path=self.path,
            checksum=self.checksum,
            version=self.version,
            updated_at=iso(self.updated_at),
        )


FILE_COLUMNS = [files.c[name] for name in File._fields]
IN_PROJECT = select(*FILE_COLUMNS).where(files.c.project_id == bindparam("project_id"))
IS_IMAGE = or_(*(files.c.path_key.endswith(extension) for extension in EXTENSIONS))
IS_GENERATED = files.c.type_key.is_not_distinct_from(GENERATED)
_AT_PATH = IN_PROJECT.where(files.c.path_key == bindparam("path_key"))
_WITH_IDS = select(*FILE_COLUMNS).where(is_among(files.c.id, "ids"))


def file_at(connection: Connection, project: Project, path: str) -> File | None:
    row = connection.execute(_AT_PATH, {"project_id": project.id, "path_key": fold(path)}).first()
    return File(*row) if row and project.reach.has(row.path_key) else None


def files_with_ids(connection: Connection, ids: Iterable[str]) -> dict[str, File]:
    """The ids must come from a query that was narrowed to the caller's scope."""
    wanted = list(ids)
    rows = connection.execute(_WITH_IDS, {"ids": wanted}).all() if wanted else []
    return {file.id: file for file in map(File._make, rows)}


def files_under(connection: Connection, project: Project, folder: str) -> list[File]:
    beneath = project.reach.narrow(IN_PROJECT).where(is_under(files.c.path_key, fold(folder)))
    rows = connection.execute(beneath.order_by(files.c.path_key), {"project_id": project.id})
    return [File(*row) for row in rows]
