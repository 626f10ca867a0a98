"""Empties both indexes for `reset`. Writing over an entry that looks current would leave its damage."""

from __future__ import annotations

from sqlalchemy import delete, select

from scrubjay.catalog.backlog import Stage, enqueue, enqueue_projects
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.scope import require_whole_projects, visible_projects
from scrubjay.catalog.tables import files, note_vectors, properties, vocabulary, workspaces
from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.search.indexes import Indexes


def drop_indexes(
    catalog: Catalog, indexes: Indexes, request: pb.DropIndexesRequest
) -> pb.DropIndexesResponse:
    require_whole_projects(request.scope)
    with catalog.reading() as connection:
        chosen = visible_projects(connection, request.scope, request.project)
        every_workspace = connection.scalars(select(workspaces.c.id)).all()
    ids, one_by_one = [project.id for project in chosen], [] if request.whole else chosen
    try:
        # Words first, since the vector index cannot be opened without a model.
        if request.whole:
            indexes.lexical.discard(every_workspace)
            indexes.current_vectors()[1].discard()
        for project in one_by_one:
            indexes.lexical.remove_project(project.workspace_id, project.id)
            indexes.current_vectors()[1].remove_project(project.workspace_id, project.id)
    finally:
        with catalog.writing() as connection:
            enqueue_projects(connection, Stage.PARSE, ids)
            strays = select(properties.c.file_id, properties.c.project_id).where(
                properties.c.project_id.in_(ids), properties.c.file_id.not_in(select(files.c.id))
            )
            enqueue(connection, Stage.PARSE, dict(connection.execute(strays).all()), bulk=True)
            for table in (vocabulary, note_vectors):
                connection.execute(delete(table).where(table.c.project_id.in_(ids)))
    return pb.DropIndexesResponse()
