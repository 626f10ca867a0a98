"""How far the pipeline has come with each project, and starting it again."""

from __future__ import annotations

from collections.abc import Iterator

from sqlalchemy import Connection, delete, func, select

from scrubjay.catalog.backlog import Stage, enqueue_projects, is_parked
from scrubjay.catalog.scope import Project, require_write, visible_projects
from scrubjay.catalog.tables import backlog, embeddings, files, properties
from scrubjay.ingest.store import Store
from scrubjay.rpc.v1 import ingest_pb2 as pb

_MOST_PROBLEMS = 200


def progress(store: Store, request: pb.ProgressRequest) -> pb.ProgressResponse:
    response = pb.ProgressResponse()
    with store.catalog.reading() as connection:
        for project in visible_projects(connection, request.scope, request.project):
            waiting = (backlog.c.project_id == project.id) & ~is_parked()
            by_stage = select(backlog.c.stage, func.count()).where(waiting).group_by(backlog.c.stage)
            response.projects.add(
                id=project.id,
                name=project.name,
                files=_file_count(connection, project),
                pending=dict.fromkeys(Stage, 0) | dict(connection.execute(by_stage).all()),
                problems=[] if request.brief else _problems(connection, project),
            )
            # An outage leaves its reason on a file without counting against it.
            held_up = select(backlog.c.stage, backlog.c.error).where(waiting, backlog.c.attempts == 0)
            response.unavailable.update(
                connection.execute(held_up.where(backlog.c.error.is_not(None)).distinct()).all()
            )
    return response


def reindex(store: Store, request: pb.ReindexRequest) -> pb.ReindexResponse:
    """Queue every file again. Searches keep using the old entries until new ones replace them."""
    require_write(request.scope)
    everything = request.search == request.embeddings
    with store.catalog.writing() as connection:
        projects = visible_projects(connection, request.scope, request.project)
        ids = [project.id for project in projects]
        if everything or request.embeddings:
            connection.execute(delete(embeddings).where(embeddings.c.project_id.in_(ids)))
        enqueue_projects(connection, Stage.PARSE if everything or request.search else Stage.EMBED, ids)
        return pb.ReindexResponse(files=sum(_file_count(connection, project) for project in projects))


def _file_count(connection: Connection, project: Project) -> int:
    return connection.execute(select(func.count()).where(files.c.project_id == project.id)).scalar_one()


def _problems(connection: Connection, project: Project) -> Iterator[pb.Problem]:
    paths = (
        select(files.c.path)
        .where(files.c.project_id == project.id)
        .order_by(files.c.path_key)
        .limit(_MOST_PROBLEMS)
    )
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

    other = files.alias()
    shared = select(other.c.permalink).where(other.c.project_id == project.id).group_by(other.c.permalink)
    clashing = paths.add_columns(files.c.permalink).where(
        files.c.permalink.in_(shared.having(func.count() > 1))
    )
    for path, permalink in connection.execute(clashing):
        yield pb.Problem(file_path=path, reason=f"Another file has its permalink, {permalink}. Use its path.")
