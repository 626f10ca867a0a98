"""The embed stage, and the calls that encode a query or rerank its results."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING

from sqlalchemy import bindparam, exists, select, union_all

from scrubjay.catalog.backlog import Lease, Stage
from scrubjay.catalog.database import upsert
from scrubjay.catalog.tables import embeddings, passages, properties
from scrubjay.catalog.values import batches
from scrubjay.embed.loading import Loading
from scrubjay.embed.model import Model
from scrubjay.embed.transformers import Reranker
from scrubjay.rpc.v1 import embed_pb2 as pb
from scrubjay.runtime.errors import Unavailable
from scrubjay.runtime.grpc_server import GrpcServer
from scrubjay.runtime.metrics import ENCODED_TEXTS, ENCODER_SECONDS
from scrubjay.runtime.worker import Pipeline

if TYPE_CHECKING:
    from scrubjay.embed.images import ImageEmbedder

# Long enough to load the default model from the cache.
_QUERY_PATIENCE = 5
_IMAGE_PAUSE = 0.5
# Until a write has its vectors, searches find it by keyword.
_LINGER = 0.1
# The default encoder takes the shorter batch first.
_BULK_TEXTS, _SINGLE_TEXTS = 128, 32

_UNEMBEDDED = union_all(
    *(
        select(table.c.project_id, text_hash, text).where(
            table.c.file_id.in_(bindparam("file_ids", expanding=True)),
            ~exists().where(
                embeddings.c.project_id == table.c.project_id,
                embeddings.c.model == bindparam("model"),
                embeddings.c.text_hash == text_hash,
            ),
        )
        for table, text_hash, text in (
            (passages, passages.c.text_hash, passages.c.indexed_text),
            (properties, properties.c.overview_hash, properties.c.overview),
        )
    )
)


class EmbedService:
    def __init__(self, pipeline: Pipeline, images: ImageEmbedder | None = None) -> None:
        settings = pipeline.settings
        self._pipeline, self._images = pipeline, images
        self._model = Loading(settings.model, partial(Model, settings))
        self._reranker = Loading(settings.reranker, partial(Reranker, settings.reranker))

    def serve(self, server: GrpcServer) -> None:
        service = pb.DESCRIPTOR.services_by_name["EmbedService"]
        server.add(
            service,
            Describe=self._describe,
            EncodeQuery=self._encode_query,
            EncodeImageQuery=self._encode_image_query,
            Rerank=self._rerank,
        )
        self._pipeline.run(Stage.EMBED, self._embed_files, batch_size=25, linger=_LINGER)
        if self._images:
            self._pipeline.background.repeat("embed images", self._images.step, _IMAGE_PAUSE)
        for kind in ("passage", "query"):
            ENCODED_TEXTS.labels(kind)

    def _describe(self, _request: pb.DescribeRequest) -> pb.DescribeResponse:
        model = self._model.get(_QUERY_PATIENCE)
        return pb.DescribeResponse(model=model.id, dimensions=model.dimensions)

    def _encode_query(self, request: pb.EncodeQueryRequest) -> pb.EncodeQueryResponse:
        if request.as_document:
            model = self._model.get(patience=0)
            return pb.EncodeQueryResponse(model=model.id, vector=model.documents([request.text])[0].vector)
        model = self._model.get(_QUERY_PATIENCE)
        encoded = model.query(request.text)
        response = pb.EncodeQueryResponse(model=model.id, vector=encoded.vector.tobytes())
        if encoded.tokens is not None:
            response.token_vectors = encoded.tokens.tobytes()
            response.token_ends.extend(encoded.token_ends)
        return response

    def _encode_image_query(self, request: pb.EncodeImageQueryRequest) -> pb.EncodeImageQueryResponse:
        if not self._images:
            raise Unavailable("SCRUBJAY_IMAGE_MODEL is not set for the embed service.")
        return self._images.encode_query(request)

    def _rerank(self, request: pb.RerankRequest) -> pb.RerankResponse:
        if not self._pipeline.settings.reranker:
            raise Unavailable("SCRUBJAY_RERANKER is not set for the embed service.")
        reranker = self._reranker.get(_QUERY_PATIENCE)
        with ENCODER_SECONDS.labels("rerank").time():
            logits = reranker.logits(request.query, request.texts)
        ENCODED_TEXTS.labels("rerank").inc(len(request.texts))
        return pb.RerankResponse(logits=logits)

    def _embed_files(self, lease: Lease) -> None:
        """Vectors are keyed by their text: only changed passages are encoded, and no lease guards them."""
        if self._images:
            self._images.notice(lease.files)
        background = self._pipeline.background
        # A restart would only begin the model's download again.
        background.beat(math.inf)
        model = self._model.get()
        background.beat()
        with self._pipeline.catalog.reading() as connection:
            rows = connection.execute(_UNEMBEDDED, {"file_ids": [*lease.files], "model": model.id})
            texts = {(project_id, text_hash): text for project_id, text_hash, text in rows}
        for batch in batches(sorted(texts), _BULK_TEXTS if lease.bulk else _SINGLE_TEXTS):
            background.beat()
            if background.stopping.is_set():
                raise Unavailable("The embed service was stopped.")
            new = [
                {"project_id": project_id, "model": model.id, "text_hash": text_hash, **each._asdict()}
                for (project_id, text_hash), each in zip(
                    batch, model.documents([texts[key] for key in batch]), strict=True
                )
            ]
            with self._pipeline.catalog.writing(durable=False, bulk=lease.bulk) as connection:
                connection.execute(upsert(connection, embeddings).on_conflict_do_nothing(), new)
