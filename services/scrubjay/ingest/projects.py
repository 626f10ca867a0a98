"""Creating, listing and removing projects."""

from __future__ import annotations

from sqlalchemy import Connection, delete, insert, select, update

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.backlog import Stage
from scrubjay.catalog.scope import Project, find_project, require_write, visible_projects
from scrubjay.catalog.tables import backlog, files, projects, removed_projects, workspaces
from scrubjay.catalog.values import iso, new_id, now
from scrubjay.ingest.store import Store, used_request_id
from scrubjay.notes.paths import slugify
from scrubjay.rpc.v1 import ingest_pb2 as pb
from scrubjay.rpc.v1.common_pb2 import Scope

_LONGEST_NAME = 100


def create(store: Store, request: pb.CreateProjectRequest) -> pb.CreateProjectResponse:
    name = request.name.strip()
    if not 0 < len(name) <= _LONGEST_NAME or "/" in name or not name.isprintable():
        raise Refusal(
            Code.INVALID_ARGUMENT, f"A project's name is 1 to {_LONGEST_NAME} characters, with no `/`."
        )
    with store.catalog.writing() as connection:
        _take_workspace(connection, request.scope)
        mine = projects.c.workspace_id == request.scope.workspace_id
        existing = connection.execute(select(projects).where(mine, projects.c.slug == slugify(name))).first()
        if existing and existing.request_id != request.request_id:
            raise Refusal(
                Code.ALREADY_EXISTS, f"Project {existing.name} already exists. Choose another name."
            )
        if not existing:
            if connection.scalar(
                select(projects.c.id).where(mine, projects.c.request_id == request.request_id)
            ):
                raise used_request_id(request.request_id)
            project = Project(
                new_id(), request.scope.workspace_id, name, slugify(name), new_id(), False, now()
            )
            connection.execute(
                insert(projects), {**project._asdict(), "seq": 0, "request_id": request.request_id}
            )
            if request.set_default:
                _make_default(connection, project)
        return pb.CreateProjectResponse(project=_describe(find_project(connection, request.scope, name)))


def list_projects(store: Store, request: pb.ListProjectsRequest) -> pb.ListProjectsResponse:
    with store.catalog.reading() as connection:
        return pb.ListProjectsResponse(
            results=map(_describe, visible_projects(connection, request.scope, request.project))
        )


def set_default(store: Store, request: pb.SetDefaultProjectRequest) -> pb.SetDefaultProjectResponse:
    with store.catalog.writing() as connection:
        _take_workspace(connection, request.scope)
        _make_default(connection, find_project(connection, request.scope, request.project))
    return pb.SetDefaultProjectResponse()


def remove(store: Store, request: pb.RemoveProjectRequest) -> pb.RemoveProjectResponse:
    with store.catalog.writing() as connection:
        _take_workspace(connection, request.scope)
        project = find_project(connection, request.scope, request.project)
        _wait_for_writers(connection, project)
        if not request.with_files and connection.scalar(
            select(files.c.id).where(files.c.project_id == project.id).limit(1)
        ):
            message = (
                f"Project {project.name} holds the only copy of its notes. Add --delete-notes to lose them."
            )
            raise Refusal(Code.INVALID_ARGUMENT, message)
        connection.execute(delete(projects).where(projects.c.id == project.id))
        connection.execute(insert(removed_projects), {"id": project.id, "workspace_id": project.workspace_id})
    store.blobs.remove_project(project.id)
    return pb.RemoveProjectResponse()


def _take_workspace(connection: Connection, scope: Scope) -> None:
    """Changes to the set of projects happen one at a time."""
    require_write(scope)
    if scope.only_project:
        raise Refusal(
            Code.FORBIDDEN, "This connection is locked to one project. Use `scrubjay project` instead."
        )
    connection.execute(select(workspaces.c.id).where(workspaces.c.id == scope.workspace_id).with_for_update())


def _wait_for_writers(connection: Connection, project: Project) -> None:
    """Locks what commits and stages lock, in their order.

    A stage holds its backlog rows and then needs the project's key, so taking that key first would deadlock.
    """
    connection.execute(
        select(projects.c.id).where(projects.c.id == project.id).with_for_update(key_share=True)
    )
    for stage in Stage:
        rows = select(backlog.c.file_id).where(
            backlog.c.project_id == project.id, backlog.c.stage == stage.value
        )
        connection.execute(rows.order_by(backlog.c.file_id).with_for_update()).all()


def _make_default(connection: Connection, project: Project) -> None:
    affected = (projects.c.workspace_id == project.workspace_id) & (
        projects.c.is_default | (projects.c.id == project.id)
    )
    connection.execute(update(projects).where(affected).values(is_default=projects.c.id == project.id))


def _describe(project: Project) -> pb.Project:
    return pb.Project(
        id=project.id, name=project.name, is_default=project.is_default, created_at=iso(project.created_at)
    )
