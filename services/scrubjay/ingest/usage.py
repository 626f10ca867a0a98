"""Counts the bytes that a project stores, and holds its workspace to its quota."""

from __future__ import annotations

from collections.abc import Mapping

from sqlalchemy import Connection, bindparam, func, select, update
from sqlalchemy.dialects import postgresql, sqlite

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.scope import Project
from scrubjay.catalog.tables import blobs, projects

_ADD_BLOBS = {
    "sqlite": sqlite.insert(blobs).on_conflict_do_nothing().returning(blobs.c.size),
    "postgresql": postgresql.insert(blobs).on_conflict_do_nothing().returning(blobs.c.size),
}
_ADD_BYTES = (
    update(projects)
    .where(projects.c.id == bindparam("project"))
    .values(stored_bytes=projects.c.stored_bytes + bindparam("added"))
)
_USED = select(func.sum(projects.c.stored_bytes)).where(projects.c.workspace_id == bindparam("workspace"))


def charge(connection: Connection, project: Project, sizes: Mapping[str, int], enforce: bool = True) -> None:
    """Under the project's lock. Bytes that the project holds already are free."""
    rows = [{"project_id": project.id, "checksum": each, "size": size} for each, size in sizes.items()]
    if added := sum(connection.scalars(_ADD_BLOBS[connection.dialect.name], rows)):
        if enforce:
            require_room(project, added, room_left(connection, project))
        connection.execute(_ADD_BYTES, {"project": project.id, "added": added})


def room_left(connection: Connection, project: Project) -> int | None:
    if project.quota_bytes is None:
        return None
    return project.quota_bytes - int(connection.scalar(_USED, {"workspace": project.workspace_id}) or 0)


def require_room(project: Project, size: int, room: int | None) -> None:
    if room is not None and size > room:
        raise Refusal(
            Code.TOO_LARGE,
            f"This would take workspace {project.workspace} past its quota of {project.quota_bytes:,} bytes, "
            "in which old versions count too. Prune its history, or ask the server's administrator for more.",
        )
