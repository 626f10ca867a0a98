"""What is wrong with files as they were written, for `status` and `doctor`."""

from __future__ import annotations

from collections.abc import Iterator

from sqlalchemy import Connection, Select, func, select

from scrubjay.catalog.backlog import is_parked
from scrubjay.catalog.scope import Project
from scrubjay.catalog.tables import backlog, files, properties
from scrubjay.notes.masked import mask_path
from scrubjay.rpc.v1.common_pb2 import Finding

MOST = 200


def problems_of(connection: Connection, project: Project) -> Iterator[Finding]:
    paths = _paths(project).add_columns(files.c.id)
    parked = paths.add_columns(backlog.c.stage, backlog.c.error).join(
        backlog, backlog.c.file_id == files.c.id
    )
    for path, file_id, stage, error in connection.execute(parked.where(is_parked())):
        cause = error or "the service stopped each time it took this file"
        problem = f"Parked at {stage}: {cause}. Edit it or run `scrubjay reindex`."
        yield Finding(kind="parked", file_path=path, file_id=file_id, problem=problem)

    unread = (
        select(files.c.path, files.c.id, properties.c.problem)
        .join(properties, properties.c.file_id == files.c.id)
        .where(properties.c.project_id == project.id, properties.c.problem.is_not(None))
        .order_by(files.c.path_key)
        .limit(MOST)
    )
    for path, file_id, problem in connection.execute(project.reach.narrow(unread)):
        yield Finding(kind="note", file_path=path, file_id=file_id, problem=problem)

    shared = project.reach.narrow(select(files.c.permalink).where(files.c.project_id == project.id))
    shared = shared.group_by(files.c.permalink).having(func.count() > 1).correlate(None)
    for path, file_id, permalink in connection.execute(
        paths.add_columns(files.c.permalink).where(files.c.permalink.in_(shared))
    ):
        problem = f"Another file has its permalink, {permalink}. Use its path."
        yield Finding(kind="note", file_path=path, file_id=file_id, problem=problem)


def secrets_of(connection: Connection, project: Project) -> Iterator[Finding]:
    holding = (
        _paths(project).add_columns(properties.c.secrets).join(properties, properties.c.file_id == files.c.id)
    )
    for path, secrets in connection.execute(holding.where(func.json_array_length(properties.c.secrets) > 0)):
        places = ", ".join(f"line {secret['line']} ({secret['kind']})" for secret in secrets)
        problem = (
            f"Holds secrets: {places}. Search hides them, but the file and its history do not. Rotate them."
        )
        yield Finding(kind="secret", file_path=mask_path(path), problem=problem)


def _paths(project: Project) -> Select[str]:
    in_project = select(files.c.path).where(files.c.project_id == project.id)
    return project.reach.narrow(in_project).order_by(files.c.path_key).limit(MOST)
