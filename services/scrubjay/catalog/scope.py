"""Where every query starts: the projects that a caller's scope lets it see."""

from __future__ import annotations

from typing import Any, NamedTuple
from urllib.parse import unquote

from sqlalchemy import Boolean, Connection, Select, bindparam, exists, or_, select

from scrubjay.api.accounts import ADMINISTRATOR
from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.reach import Reach, reach_of
from scrubjay.catalog.tables import grants, projects, workspaces
from scrubjay.notes.paths import fold, slugify
from scrubjay.rpc.v1.common_pb2 import Scope

URL_SCHEME = "memory://"


class Project(NamedTuple):
    id: str
    workspace_id: str
    # As the caller would say it: `workspace/name` outside its usual workspace.
    name: str
    slug: str
    epoch: str
    is_default: bool
    is_private: bool
    creator_id: str
    created_at: int
    is_read_only: bool
    include_globs: str | None
    exclude_globs: str | None
    workspace: str
    quota_bytes: int | None
    reach: Reach

    @property
    def own_name(self) -> str:
        return self.name.rpartition("/")[2]

    @property
    def include(self) -> list[str]:
        return (self.include_globs or "").splitlines()

    @property
    def exclude(self) -> list[str]:
        return (self.exclude_globs or "").splitlines()

    def is_called(self, name: str) -> bool:
        return fold(name) in (self.slug, fold(self.own_name))

    def starts_url(self, identifier: str) -> bool:
        """Whether it is a memory:// URL into this project. Hosts percent-encode the name."""
        folders = unquote(identifier.removeprefix(URL_SCHEME)).split("/", 2)[:-1]
        names = folders if folders[:1] == [self.workspace] else folders[:1]
        return identifier.startswith(URL_SCHEME) and any(map(self.is_called, names))


_IS_GRANTED = exists().where(
    grants.c.project_id == projects.c.id, grants.c.member_id == bindparam("member_id")
)
_ALL = (
    select(*(projects.c[name] for name in Project._fields[:-3]))
    .add_columns(workspaces.c.name.label("workspace"), workspaces.c.quota_bytes)
    .join(workspaces)
    .where(projects.c.workspace_id == bindparam("workspace_id"))
    .where(or_(~projects.c.is_private, bindparam("sees_private", type_=Boolean), _IS_GRANTED))
    .order_by(projects.c.slug)
)
_NAMED = _ALL.where(
    or_(
        projects.c.id == bindparam("name"),
        projects.c.slug == bindparam("slug"),
        workspaces.c.name + "/" + projects.c.slug == bindparam("slug"),
    )
)
_LOCK = select(projects.c.seq).where(projects.c.id == bindparam("project")).with_for_update(key_share=True)


def visible_projects(connection: Connection, scope: Scope, name: str = "") -> list[Project]:
    """Every project in scope, or only the named one."""
    if name:
        return [find_project(connection, scope, name)]
    if scope.only_project:
        return _named(connection, scope, scope.only_project)
    return _load(connection, scope, _ALL)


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
        if len(visible) == 1 or project.starts_url(identifier):
            return project
    raise Refusal(Code.INVALID_ARGUMENT, f"Say which project, with the `project` argument: {choices}.")


def require_write(scope: Scope) -> None:
    if not scope.can_write:
        raise Refusal(Code.FORBIDDEN, "A viewer cannot change anything. Ask an admin for the role of editor.")


def require_changeable(project: Project) -> None:
    if project.is_read_only:
        raise Refusal(
            Code.FORBIDDEN,
            f"Project {project.name} is read-only: it follows a folder that belongs to something else. "
            "Change the file there, or write to another project.",
        )


def indexes_plain_text(connection: Connection, project_id: str) -> bool:
    """Elsewhere, a file that is neither a note nor a document has only its name indexed."""
    asked_for = projects.c.is_read_only | (projects.c.include_globs != "")
    return bool(connection.scalar(select(asked_for).where(projects.c.id == project_id)))


def require_whole_projects(scope: Scope) -> None:
    require_write(scope)
    require_all_folders(scope)


def require_all_folders(scope: Scope) -> None:
    if scope.folders:
        raise Refusal(Code.FORBIDDEN, "This key is limited to some folders, and that affects whole projects.")


def keeps_a_grant(scope: Scope) -> bool:
    """Whoever makes a project private stays in it. But the administrator is no person: keys made without
    naming a member are all theirs, and a grant would let every one of those in.
    """
    return not (scope.author == ADMINISTRATOR and scope.sees_private)


def lock_workspace(connection: Connection, workspace_id: str) -> None:
    """Changes to a workspace's projects, members and keys happen one at a time."""
    row = select(workspaces.c.id).where(workspaces.c.id == workspace_id).with_for_update()
    if connection.scalar(row) is None:
        raise Refusal(Code.NOT_FOUND, "The workspace has just been removed.")


def lock_project(connection: Connection, project: Project) -> int:
    """Commits to a project happen one at a time. Returns the number of its last revision."""
    seq = hold_project(connection, project.id)
    if seq is None:
        raise Refusal(Code.NOT_FOUND, f"Project {project.name} has just been removed.")
    return seq


def hold_project(connection: Connection, project_id: str) -> int | None:
    """The same lock, for work that does not mind if the project is gone."""
    seq: int | None = connection.scalar(_LOCK, {"project": project_id})
    return seq


def origin_of(scope: Scope) -> dict[str, object]:
    return {"author": scope.author, "agent": scope.agent, "key": scope.key, "key_id": scope.key_id}


def _named(connection: Connection, scope: Scope, name: str) -> list[Project]:
    return _load(connection, scope, _NAMED, name=name, slug=slugify(name))


def _load(
    connection: Connection, scope: Scope, statement: Select[*tuple[Any, ...]], **values: str
) -> list[Project]:
    caller = {name: getattr(scope, name) for name in ("workspace_id", "member_id", "sees_private")}
    reach = reach_of(scope)
    found = (Project._make([*row, reach]) for row in connection.execute(statement, caller | values))
    return [
        _from_elsewhere(project) if scope.is_elsewhere else project
        for project in found
        if not scope.project_ids or project.id in scope.project_ids
    ]


def _from_elsewhere(project: Project) -> Project:
    return project._replace(name=f"{project.workspace}/{project.name}", is_default=False)
