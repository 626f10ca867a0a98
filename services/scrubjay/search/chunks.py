"""`inspect chunks`: how a note was cut into passages, and how far each has come."""

from __future__ import annotations

from sqlalchemy import exists, select

from scrubjay.catalog import identifiers
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.tables import backlog, embeddings, passages
from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.search.freshness import parsed_project


def chunks(catalog: Catalog, request: pb.ChunksRequest) -> pb.ChunksResponse:
    with parsed_project(catalog, request.scope, request.project, request.identifier) as parsed:
        connection, project, _ = parsed
        file = identifiers.resolve(connection, project, request.identifier)
        embedded = exists().where(
            embeddings.c.project_id == project.id, embeddings.c.text_hash == passages.c.text_hash
        )
        columns = (passages.c[name] for name in ("start_line", "end_line", "section", "indexed_text"))
        page = (
            select(*columns, embedded.label("embedded"))
            .where(passages.c.file_id == file.id)
            .order_by(passages.c.position)
        )
        rows = (
            connection.execute(
                page.offset((request.page - 1) * request.page_size).limit(request.page_size + 1)
            )
            .mappings()
            .all()
        )
        waiting = connection.scalars(
            select(backlog.c.stage).where(backlog.c.project_id == project.id, backlog.c.file_id == file.id)
        ).all()
    results = [pb.Chunk(**row) for row in rows[: request.page_size]]
    return pb.ChunksResponse(
        note=file.keys(project), results=results, has_more=len(rows) > len(results), pending=waiting
    )
