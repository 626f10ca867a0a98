"""Drops what was derived from text that no file has any more: embeddings, words and index pages."""

from __future__ import annotations

from sqlalchemy import delete, except_, select, union

from scrubjay.catalog.backlog import Stage, enqueue
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.scope import find_project, require_whole_projects
from scrubjay.catalog.tables import embeddings, files, passages, properties, vocabulary
from scrubjay.catalog.values import batches
from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.search.indexes import Indexes
from scrubjay.search.tokens import tokenize

# An image's vector is keyed by its checksum.
_HASHES = (
    (passages.c.file_id, passages.c.text_hash),
    (properties.c.file_id, properties.c.overview_hash),
    (files.c.id, files.c.checksum),
)


def forget_unused(
    catalog: Catalog, indexes: Indexes, request: pb.ForgetUnusedRequest
) -> pb.ForgetUnusedResponse:
    require_whole_projects(request.scope)
    with catalog.reading() as connection:
        project = find_project(connection, request.scope, request.project)
    dropped = _drop_embeddings(catalog, project.id)
    _drop_words(catalog, project.id)
    catalog.erase_deleted()
    indexes.lexical.erase_deleted()
    return pb.ForgetUnusedResponse(embeddings=dropped)


def _drop_embeddings(catalog: Catalog, project_id: str) -> int:
    mine = embeddings.c.project_id == project_id
    used = (select(text_hash).where(text_hash.table.c.project_id == project_id) for _, text_hash in _HASHES)
    with catalog.reading() as connection:
        unused = connection.scalars(except_(select(embeddings.c.text_hash).where(mine), *used)).all()
    for batch in batches(unused):
        with catalog.writing() as connection:
            connection.execute(delete(embeddings).where(mine, embeddings.c.text_hash.in_(batch)))
        # Text that has just come back may have been taken for embedded.
        returned = (
            select(file_id).where(file_id.table.c.project_id == project_id, text_hash.in_(batch))
            for file_id, text_hash in _HASHES
        )
        with catalog.writing() as connection:
            file_ids = connection.scalars(union(*returned))
            enqueue(connection, Stage.EMBED, dict.fromkeys(file_ids, project_id), bulk=True)
    return len(unused)


def _drop_words(catalog: Catalog, project_id: str) -> None:
    mine = vocabulary.c.project_id == project_id
    texts = select(passages.c.indexed_text).where(passages.c.project_id == project_id)
    with catalog.reading() as connection:
        unused = set(connection.scalars(select(vocabulary.c.word).where(mine)))
        for text in connection.scalars(texts.execution_options(yield_per=1000)):
            unused.difference_update(tokenize(text))
    for batch in batches(sorted(unused)):
        with catalog.writing() as connection:
            connection.execute(delete(vocabulary).where(mine, vocabulary.c.word.in_(batch)))
