"""Creating, listing and removing projects."""

from __future__ import annotations

from contextlib import suppress

from sqlalchemy import Connection, delete, insert, select, update

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.backlog import Stage
from scrubjay.catalog.scope import (
    Project,
    find_project,
    keeps_a_grant,
    lock_project,
    lock_workspace,
    require_whole_projects,
    visible_projects,
)
from scrubjay.catalog.tables import backlog, files, grants, projects, removed_projects
from scrubjay.catalog.values import iso, new_id, now
from scrubjay.ingest.store import Store, used_request_id
from scrubjay.notes.paths import slugify
from scrubjay.rpc.v1 import ingest_pb2 as pb
from scrubjay.rpc.v1.common_pb2 import Scope
from scrubjay.runtime.errors import Unavailable

_LONGEST_NAME = 100


def create(store: Store, request: pb.CreateProjectRequest) -> pb.CreateProjectResponse:
    name = checked_name(request.name)
    with store.catalog.writing() as connection:
        take_workspace(connection, request.scope)
        mine = projects.c.workspace_id == request.scope.workspace_id
        existing = connection.execute(select(projects).where(mine, projects.c.slug == slugify(name))).first()
        if existing and existing.request_id != request.request_id:
            raise Refusal(Code.ALREADY_EXISTS, f"Project {name} already exists. Choose another name.")
        if not existing:
            if connection.scalar(
                select(projects.c.id).where(mine, projects.c.request_id == request.request_id)
            ):
                raise used_request_id(request.request_id)
            _insert(connection, request, name)
        project = find_project(connection, request.scope, name)
        if request.set_default and not existing:
            _make_default(connection, project)
            project = project._replace(is_default=True)
        return pb.CreateProjectResponse(project=_describe(project), is_repeat=bool(existing))


def checked_name(typed: str) -> str:
    name = typed.strip()
    if not 0 < len(name) <= _LONGEST_NAME or "/" in name or not name.isprintable():
        message = f"A project's name is 1 to {_LONGEST_NAME} characters, with `/` only after a workspace."
        raise Refusal(Code.INVALID_ARGUMENT, message)
    return name


def _insert(connection: Connection, request: pb.CreateProjectRequest, name: str) -> None:
    project_id, scope = new_id(), request.scope
    row = {"id": project_id, "workspace_id": scope.workspace_id, "name": name, "slug": slugify(name)}
    state = {"epoch": new_id(), "seq": 0, "stored_bytes": 0, "is_default": False}
    origin = {"creator_id": scope.member_id, "created_at": now(), "request_id": request.request_id}
    globs = {"include_globs": "\n".join(request.include), "exclude_globs": "\n".join(request.exclude)}
    kind = {"is_private": request.is_private, "is_read_only": request.read_only}
    connection.execute(insert(projects), {**row, **state, **origin, **globs, **kind})
    if request.is_private and keeps_a_grant(scope):
        connection.execute(insert(grants), {"project_id": project_id, "member_id": scope.member_id})


def list_projects(store: Store, request: pb.ListProjectsRequest) -> pb.ListProjectsResponse:
    with store.catalog.reading() as connection:
        return pb.ListProjectsResponse(
            results=map(_describe, visible_projects(connection, request.scope, request.project))
        )


def set_default(store: Store, request: pb.SetDefaultProjectRequest) -> pb.SetDefaultProjectResponse:
    with store.catalog.writing() as connection:
        take_workspace(connection, request.scope)
        _make_default(connection, find_project(connection, request.scope, request.project))
    return pb.SetDefaultProjectResponse()


def remove(store: Store, request: pb.RemoveProjectRequest) -> pb.RemoveProjectResponse:
    with store.catalog.writing() as connection:
        take_workspace(connection, request.scope)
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
        removed = insert(removed_projects).values(id=project.id, workspace_id=project.workspace_id)
        connection.execute(removed, [{"store": "blobs"}, {"store": "indexes"}])
    # The project is gone either way. If the blob store is away, the next sweep finishes the job.
    with suppress(Unavailable):
        remove_blobs(store)
    return pb.RemoveProjectResponse()


def remove_blobs(store: Store) -> None:
    waiting = removed_projects.c.store == "blobs"
    with store.catalog.reading() as connection:
        project_ids = connection.scalars(select(removed_projects.c.id).where(waiting)).all()
    for project_id in project_ids:
        # Under the row's lock, or a slower replica could remove the blobs of a project restored since.
        with store.catalog.writing(durable=False) as connection:
            done = delete(removed_projects).where(waiting, removed_projects.c.id == project_id)
            if connection.execute(done).rowcount:
                store.blobs.remove_project(project_id)


def take_workspace(connection: Connection, scope: Scope) -> None:
    """Changes to the set of projects happen one at a time."""
    require_whole_projects(scope)
    if scope.only_project:
        raise Refusal(
            Code.FORBIDDEN, "This connection is locked to one project. Use `scrubjay project` instead."
        )
    if scope.project_ids:
        raise Refusal(Code.FORBIDDEN, "This key is limited to some projects, so it cannot change the list.")
    lock_workspace(connection, scope.workspace_id)


def _wait_for_writers(connection: Connection, project: Project) -> None:
    """Locks what commits and stages lock, in their order.

    A stage holds its backlog rows and then needs the project's key, so taking that key first would deadlock.
    """
    lock_project(connection, project)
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
        id=project.id,
        name=project.name,
        is_default=project.is_default,
        created_at=iso(project.created_at),
        workspace=project.workspace,
        visibility="private" if project.is_private else "workspace",
        read_only=project.is_read_only,
        include=project.include,
        exclude=project.exclude,
    )
