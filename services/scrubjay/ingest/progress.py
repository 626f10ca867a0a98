"""How far the pipeline has come with each project, and starting it again."""

from __future__ import annotations

from typing import TypeVar

from sqlalchemy import ColumnElement, Connection, Select, delete, func, select, true

from scrubjay.catalog.backlog import Stage, enqueue_projects, is_parked
from scrubjay.catalog.extractions import mark_stale
from scrubjay.catalog.scope import Project, require_whole_projects, visible_projects
from scrubjay.catalog.tables import backlog, embeddings, extractions, files
from scrubjay.ingest.problems import problems_of
from scrubjay.ingest.store import Store
from scrubjay.rpc.v1 import ingest_pb2 as pb
from scrubjay.rpc.v1.common_pb2 import Finding

T = TypeVar("T")


def progress(store: Store, request: pb.ProgressRequest) -> pb.ProgressResponse:
    response = pb.ProgressResponse()
    with store.catalog.reading() as connection:
        for project in visible_projects(connection, request.scope, request.project):
            waiting = (backlog.c.project_id == project.id) & ~is_parked()
            if project.reach.folders:
                waiting &= backlog.c.file_id.in_(_files(project, files.c.id))
            by_stage = select(backlog.c.stage, func.count()).where(waiting).group_by(backlog.c.stage)
            found = [] if request.brief else problems_of(connection, project)
            response.projects.add(
                id=project.id,
                name=project.name,
                files=_file_count(connection, project),
                pending=dict.fromkeys(Stage, 0) | dict(connection.execute(by_stage).all()),
                problems=map(_problem, found),
                read_only=project.is_read_only,
                include=project.include,
                exclude=project.exclude,
            )
            # An outage leaves its reason on a file without counting against it.
            held_up = select(backlog.c.stage, backlog.c.error).where(waiting, backlog.c.attempts == 0)
            response.unavailable.update(
                connection.execute(held_up.where(backlog.c.error.is_not(None)).distinct()).all()
            )
    return response


def reindex(store: Store, request: pb.ReindexRequest) -> pb.ReindexResponse:
    """Queue every file again. Searches keep using the old entries until new ones replace them."""
    require_whole_projects(request.scope)
    everything = request.search == request.embeddings
    with store.catalog.writing() as connection:
        projects = visible_projects(connection, request.scope, request.project)
        ids = [project.id for project in projects]
        if everything or request.embeddings:
            connection.execute(delete(embeddings).where(embeddings.c.project_id.in_(ids)))
        if everything or request.search:
            may_improve = true() if everything else extractions.c.conditions.is_not(None)
            mark_stale(connection, extractions.c.project_id.in_(ids) & may_improve)
        enqueue_projects(connection, Stage.PARSE if everything or request.search else Stage.EMBED, ids)
        return pb.ReindexResponse(files=sum(_file_count(connection, project) for project in projects))


def _problem(found: Finding) -> pb.Problem:
    parked = found.kind == "parked"
    return pb.Problem(id=found.file_id, file_path=found.file_path, reason=found.problem, parked=parked)


def _files(project: Project, column: ColumnElement[T]) -> Select[T]:
    return project.reach.narrow(select(column).where(files.c.project_id == project.id))


def _file_count(connection: Connection, project: Project) -> int:
    return connection.execute(_files(project, func.count())).scalar_one()
