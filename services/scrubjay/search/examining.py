"""Compares both indexes with the catalog's passages: for `doctor`, and for what `reindex` cannot see."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

import numpy as np
from sqlalchemy import Connection, select

from scrubjay.catalog.backlog import Stage, enqueue
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.files import files_with_ids
from scrubjay.catalog.scope import Project, find_project, require_whole_projects, visible_projects
from scrubjay.catalog.tables import backlog, files, passages, projects, properties, revisions
from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.rpc.v1.common_pb2 import Finding
from scrubjay.rpc.v1.embed_pb2 import DescribeRequest
from scrubjay.runtime.errors import Unavailable
from scrubjay.search.entries import file_of
from scrubjay.search.indexes import Indexes
from scrubjay.search.selection import Area

_MOST_FINDINGS = 200
_MOST_STRAYS = 100_000


def examine(
    catalog: Catalog, indexes: Indexes, request: pb.ExamineIndexesRequest
) -> pb.ExamineIndexesResponse:
    """The indexes are read after the catalog, so a file that was busy at either end is not judged."""
    with catalog.reading() as connection:
        project = find_project(connection, request.scope, request.project)
        since = connection.execute(select(projects.c.seq).where(projects.c.id == project.id)).scalar_one()
        busy, wanted = _busy(connection, project, since), _passage_keys(connection, project)
    response, held = pb.ExamineIndexesResponse(passages=len(wanted)), {}
    for name, keys_in in {"keyword": _keyword_keys, "vector": _vector_keys}.items():
        try:
            held[name] = keys_in(indexes, project, len(wanted) + _MOST_STRAYS)
        except Unavailable as error:
            response.findings.add(kind="index_unread", problem=f"The {name} index was not compared. {error}")
    with catalog.reading() as connection:
        busy |= _busy(connection, project, since)
        for name, keys in held.items():
            differing = {file_of(key) for key in keys ^ wanted} - busy
            response.findings.extend(islice(_findings(connection, project, name, differing), _MOST_FINDINGS))
    return response


def queue_strays(
    catalog: Catalog, indexes: Indexes, request: pb.QueueStraysRequest
) -> pb.QueueStraysResponse:
    """Entries of files that the catalog no longer has, as after it was restored from a backup."""
    require_whole_projects(request.scope)
    with catalog.reading() as connection:
        visible = visible_projects(connection, request.scope, request.project)
    for project in visible:
        with catalog.reading() as connection:
            most = len(_passage_keys(connection, project)) + _MOST_STRAYS
            named = set(connection.scalars(select(properties.c.file_id).filter_by(project_id=project.id)))
        named |= set(
            map(file_of, _keyword_keys(indexes, project, most) | _vector_keys(indexes, project, most))
        )
        with catalog.writing(durable=False) as connection:
            strays = named - files_with_ids(connection, named).keys()
            enqueue(connection, Stage.PARSE, dict.fromkeys(strays, project.id), bulk=True)
    return pb.QueueStraysResponse()


def _findings(connection: Connection, project: Project, index: str, file_ids: set[str]) -> Iterator[Finding]:
    present = files_with_ids(connection, file_ids)
    if gone := len(file_ids) - len(present):
        yield Finding(
            kind="index", problem=f"The {index} index has entries of files that are gone: {gone:,}."
        )
    for file in sorted(present.values(), key=lambda file: file.path_key):
        if project.reach.has(file.path_key):
            yield Finding(
                kind="index", file_path=file.path, problem=f"The {index} index does not match its passages."
            )


def _busy(connection: Connection, project: Project, since: int) -> set[str]:
    waiting = select(backlog.c.file_id).where(backlog.c.project_id == project.id)
    changed = select(revisions.c.file_id).where(revisions.c.project_id == project.id, revisions.c.seq > since)
    return set(connection.scalars(waiting.union(changed)))


def _passage_keys(connection: Connection, project: Project) -> set[str]:
    live = select(passages.c.key).join(files, files.c.id == passages.c.file_id)
    return set(connection.scalars(live.where(Area([project]).clause())))


def _keyword_keys(indexes: Indexes, project: Project, most: int) -> set[str]:
    [everything] = indexes.lexical.match(Area([project]).within(), [[]], most)
    return set(everything.keys)


def _vector_keys(indexes: Indexes, project: Project, most: int) -> set[str]:
    model = indexes.embed.call(indexes.embed.stub.Describe, DescribeRequest())
    anywhere = np.full(model.dimensions, model.dimensions**-0.5, np.float32)
    return set(
        indexes.vectors(model.model, model.dimensions).nearest(Area([project]).within(), anywhere, most)
    )
