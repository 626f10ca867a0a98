"""The notes that a new one may repeat."""

from __future__ import annotations

import numpy as np
from sqlalchemy import bindparam, select

from scrubjay.catalog.database import Catalog
from scrubjay.catalog.files import FILE_COLUMNS, File
from scrubjay.catalog.scope import find_project
from scrubjay.catalog.tables import files, passages
from scrubjay.notes.document import parse_note
from scrubjay.notes.secrets import mask
from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.rpc.v1.embed_pb2 import EncodeQueryRequest
from scrubjay.search.indexes import Indexes
from scrubjay.search.selection import Area

_ALIKE = 0.6
_MOST = 4
# Enough to say what a note is about, and quick enough to encode while it is being written.
_OPENING_CHARACTERS = 240

_NOTES = (
    select(passages.c.key, *FILE_COLUMNS)
    .join(files, files.c.id == passages.c.file_id)
    .where(passages.c.key.in_(bindparam("keys", expanding=True)))
)


def similar(catalog: Catalog, indexes: Indexes, request: pb.SimilarRequest) -> pb.SimilarResponse:
    opening = " ".join(passage.plain for passage in parse_note("new.md", mask(request.content)).passages)
    text = f"{mask(request.title)}: {opening}"[:_OPENING_CHARACTERS]
    encoded = indexes.embed.call(
        indexes.embed.stub.EncodeQuery, EncodeQueryRequest(text=text, as_document=True), timeout=1
    )
    vector = np.frombuffer(encoded.vector, np.float32)
    with catalog.reading() as connection:
        project = find_project(connection, request.scope, request.project)
        nearest = indexes.vectors(encoded.model, len(vector)).nearest(Area([project]).within(), vector, 20)
        alike = [key for key, cosine in nearest.items() if cosine >= _ALIKE]
        rows = connection.execute(project.reach.narrow(_NOTES), {"keys": alike})
        notes = {key: File(*columns) for key, *columns in rows}
    scores: dict[File, float] = {}
    for key in filter(notes.__contains__, alike):
        scores.setdefault(notes[key], round(nearest[key], 4))
    return pb.SimilarResponse(
        results=[pb.SimilarNote(note=file.keys(project), score=scores[file]) for file in [*scores][:_MOST]]
    )
