"""Where every query starts: the projects that a caller's scope lets it see."""

from __future__ import annotations

from typing import NamedTuple

from sqlalchemy import Connection, bindparam, or_, select

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.tables import projects, workspaces
from scrubjay.notes.paths import slugify
from scrubjay.rpc.v1.common_pb2 import Scope

URL_SCHEME = "memory://"


class Project(NamedTuple):
    id: str
    workspace_id: str
    name: str
    slug: str
    epoch: str
    is_default: bool
    created_at: int


_ALL = (
    select(*(projects.c[name] for name in Project._fields))
    .where(projects.c.workspace_id == bindparam("workspace_id"))
    .order_by(projects.c.slug)
)
_NAMED = _ALL.join(workspaces).where(
    or_(
        projects.c.id == bindparam("name"),
        projects.c.slug == bindparam("slug"),
        workspaces.c.name + "/" + projects.c.slug == bindparam("slug"),
    )
)


def visible_projects(connection: Connection, scope: Scope, name: str = "") -> list[Project]:
    """Every project in scope, or only the named one."""
    if name:
        return [find_project(connection, scope, name)]
    if scope.only_project:
        return _named(connection, scope, scope.only_project)
    return [Project(*row) for row in connection.execute(_ALL, {"workspace_id": scope.workspace_id})]


def find_project(connection: Connection, scope: Scope, name: str, identifier: str = "") -> Project:
    """The named project. Without a name: the only one, or the one that a memory:// URL starts with."""
    if name:
        named = _named(connection, scope, name)
        if named and (not scope.only_project or named == visible_projects(connection, scope)):
            return named[0]
    visible = visible_projects(connection, scope)
    if not visible and scope.only_project:
        raise Refusal(
            Code.NOT_FOUND, f"This connection is locked to {scope.only_project!r}, which does not exist."
        )
    if not visible:
        raise Refusal(
            Code.NOT_FOUND, "There are no projects yet. Add one: scrubjay project add NAME [FOLDER]"
        )
    choices = ", ".join(project.name for project in visible[:50])
    if name:
        raise Refusal(Code.NOT_FOUND, f"There is no project {name!r}. The projects are: {choices}.")
    for project in visible:
        if len(visible) == 1 or identifier.startswith(f"{URL_SCHEME}{project.slug}/"):
            return project
    raise Refusal(Code.INVALID_ARGUMENT, f"Say which project, with the `project` argument: {choices}.")


def require_write(scope: Scope) -> None:
    if not scope.can_write:
        raise Refusal(Code.FORBIDDEN, "This connection is read-only. Connect without --read-only to write.")


def _named(connection: Connection, scope: Scope, name: str) -> list[Project]:
    values = {"workspace_id": scope.workspace_id, "name": name, "slug": slugify(name)}
    return [Project(*row) for row in connection.execute(_NAMED, values)]
