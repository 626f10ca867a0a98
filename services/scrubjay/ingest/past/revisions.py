"""A file's revisions. An old one is authorised by the path that it had then."""

from __future__ import annotations

from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, select

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.scope import Project
from scrubjay.catalog.tables import revisions


class Revision(NamedTuple):
    file_id: str
    version: int
    action: str
    path: str
    path_key: str
    # Empty once purged.
    checksum: str
    size: int
    is_pruned: bool
    author: str
    key: str
    agent: str
    at: int

    @property
    def is_deletion(self) -> bool:
        return self.action == "deleted"


REVISION_COLUMNS = [revisions.c[name] for name in Revision._fields]
# The revisions that keep a blob stored. A deletion only names the bytes of the version before it.
HAS_BYTES = ~revisions.c.is_pruned & (revisions.c.action != "deleted")


def newest_first(project: Project, file_id: str) -> Select[*tuple[Any, ...]]:
    in_reach = project.reach.clause(revisions.c.path_key)
    of_file = select(*REVISION_COLUMNS).where(revisions.c.file_id == file_id, in_reach)
    return of_file.order_by(revisions.c.version.desc())


def first(connection: Connection, statement: Select[*tuple[Any, ...]]) -> Revision | None:
    row = connection.execute(statement.limit(1)).first()
    return Revision(*row) if row else None


def numbered(connection: Connection, project: Project, file_id: str, version: int) -> Revision:
    found = first(connection, newest_first(project, file_id).where(revisions.c.version == version))
    if found is None:
        raise Refusal(Code.NOT_FOUND, f"Version {version} was written outside this key's folders.")
    return found


def require_bytes(revision: Revision) -> Revision:
    if revision.is_deletion:
        message = f"Version {revision.version} is the deletion. Give the one before it."
        raise Refusal(Code.INVALID_ARGUMENT, message)
    if revision.is_pruned:
        how = "pruned from history" if revision.checksum else "purged"
        raise Refusal(Code.NOT_FOUND, f"Version {revision.version} was {how}. Only a backup can have it.")
    return revision
