"""The embed stage, and the calls that encode a query."""

from __future__ import annotations

import os
from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import bindparam, exists, select

from scrubjay.catalog.backlog import Lease, Stage
from scrubjay.catalog.database import upsert
from scrubjay.catalog.tables import embeddings, passages
from scrubjay.catalog.values import batches
from scrubjay.embed.model import Model
from scrubjay.rpc.v1 import embed_pb2 as pb
from scrubjay.runtime.errors import Unavailable
from scrubjay.runtime.grpc_server import GrpcServer
from scrubjay.runtime.worker import Pipeline

# Long enough to load a cached model, so that only a download leaves a query without one.
_QUERY_PATIENCE = 4

_UNEMBEDDED = select(passages.c.project_id, passages.c.text_hash, passages.c.indexed_text).where(
    passages.c.file_id.in_(bindparam("file_ids", expanding=True)),
    ~exists().where(
        embeddings.c.project_id == passages.c.project_id,
        embeddings.c.model == bindparam("model"),
        embeddings.c.text_hash == passages.c.text_hash,
    ),
)


class EmbedService:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._model = Model(pipeline.settings.model)
        self._cores = ThreadPoolExecutor(min(os.cpu_count() or 1, 8), "encode")

    def serve(self, server: GrpcServer) -> None:
        service = pb.DESCRIPTOR.services_by_name["EmbedService"]
        server.add(service, Describe=self._describe, EncodeQuery=self._encode_query)
        self._pipeline.run(Stage.EMBED, self._embed_files, batch_size=25)

    def _describe(self, _request: pb.DescribeRequest) -> pb.DescribeResponse:
        encoder = self._model.encoder(_QUERY_PATIENCE)
        return pb.DescribeResponse(model=encoder.id, dimensions=encoder.dimensions)

    def _encode_query(self, request: pb.EncodeQueryRequest) -> pb.EncodeQueryResponse:
        encoder = self._model.encoder(_QUERY_PATIENCE)
        return pb.EncodeQueryResponse(model=encoder.id, vector=encoder.encode(request.text).tobytes())

    def _embed_files(self, lease: Lease) -> None:
        """Vectors are keyed by their text: only changed passages are encoded, and no lease guards them."""
        encoder = self._model.encoder()
        with self._pipeline.catalog.reading() as connection:
            rows = connection.execute(_UNEMBEDDED, {"file_ids": [*lease.files], "model": encoder.id})
            texts = {(project_id, text_hash): text for project_id, text_hash, text in rows}
        each = self._cores.map if lease.bulk else map
        for batch in batches(sorted(texts), 128):
            if self._pipeline.background.stopping.is_set():
                raise Unavailable("The embed service was stopped.")
            vectors = each(encoder.encode, [texts[key] for key in batch])
            new = [
                {
                    "project_id": project_id,
                    "model": encoder.id,
                    "text_hash": text_hash,
                    "vector": vector.tobytes(),
                }
                for (project_id, text_hash), vector in zip(batch, vectors, strict=True)
            ]
            with self._pipeline.catalog.writing(durable=False) as connection:
                connection.execute(upsert(connection, embeddings).on_conflict_do_nothing(), new)
