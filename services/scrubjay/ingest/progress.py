"""How far the pipeline has come with each project, and starting it again."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeVar

from sqlalchemy import ColumnElement, Connection, Select, delete, func, select

from scrubjay.catalog.backlog import Stage, enqueue_projects, is_parked
from scrubjay.catalog.scope import Project, require_whole_projects, visible_projects
from scrubjay.catalog.tables import backlog, embeddings, files, properties
from scrubjay.ingest.store import Store
from scrubjay.rpc.v1 import ingest_pb2 as pb

T = TypeVar("T")

_MOST_PROBLEMS = 200


def progress(store: Store, request: pb.ProgressRequest) -> pb.ProgressResponse:
    response = pb.ProgressResponse()
    with store.catalog.reading() as connection:
        for project in visible_projects(connection, request.scope, request.project):
            waiting = (backlog.c.project_id == project.id) & ~is_parked()
            if project.reach.folders:
                waiting &= backlog.c.file_id.in_(_files(project, files.c.id))
            by_stage = select(backlog.c.stage, func.count()).where(waiting).group_by(backlog.c.stage)
            response.projects.add(
                id=project.id,
                name=project.name,
                files=_file_count(connection, project),
                pending=dict.fromkeys(Stage, 0) | dict(connection.execute(by_stage).all()),
                problems=[] if request.brief else _problems(connection, project),
            )
            if request.secrets:
                response.projects[-1].problems.extend(_secrets(connection, project))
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
        enqueue_projects(connection, Stage.PARSE if everything or request.search else Stage.EMBED, ids)
        return pb.ReindexResponse(files=sum(_file_count(connection, project) for project in projects))


def _files(project: Project, column: ColumnElement[T]) -> Select[T]:
    return project.reach.narrow(select(column).where(files.c.project_id == project.id))


def _file_count(connection: Connection, project: Project) -> int:
    return connection.execute(_files(project, func.count())).scalar_one()


def _secrets(connection: Connection, project: Project) -> Iterator[pb.Problem]:
    holding = _files(project, files.c.path).join(properties, properties.c.file_id == files.c.id)
    holding = holding.where(func.json_array_length(properties.c.secrets) > 0).order_by(files.c.path_key)
    for path, secrets in connection.execute(holding.add_columns(properties.c.secrets).limit(_MOST_PROBLEMS)):
        places = ", ".join(f"line {secret['line']} ({secret['kind']})" for secret in secrets)
        reason = (
            f"Holds secrets: {places}. Search hides them, but the file and its history do not. Rotate them."
        )
        yield pb.Problem(file_path=path, reason=reason)


def _problems(connection: Connection, project: Project) -> Iterator[pb.Problem]:
    paths = _files(project, files.c.path).order_by(files.c.path_key).limit(_MOST_PROBLEMS)
    parked = paths.add_columns(backlog.c.stage, backlog.c.error).join(
        backlog, backlog.c.file_id == files.c.id
    )
    for path, stage, error in connection.execute(parked.where(is_parked())):
        cause = error or "the service stopped each time it took this file"
        yield pb.Problem(
            file_path=path, reason=f"Parked at {stage}: {cause}. Edit it or run `scrubjay reindex`."
        )

    unread = paths.add_columns(properties.c.problem).join(properties, properties.c.file_id == files.c.id)
    for path, problem in connection.execute(unread.where(properties.c.problem.is_not(None))):
        yield pb.Problem(file_path=path, reason=problem)

    shared = _files(project, files.c.permalink).group_by(files.c.permalink).correlate(None)
    clashing = paths.add_columns(files.c.permalink).where(
        files.c.permalink.in_(shared.having(func.count() > 1))
    )
    for path, permalink in connection.execute(clashing):
        yield pb.Problem(file_path=path, reason=f"Another file has its permalink, {permalink}. Use its path.")
