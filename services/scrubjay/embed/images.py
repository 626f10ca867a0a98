"""Encodes images with the optional CLIP model.

It runs beside the embed stage and not in it, so a model that is slow or missing never holds up text.
"""

from __future__ import annotations

import hashlib
import math
import threading
from collections.abc import Iterable
from functools import partial

from PIL import ImageOps
from sqlalchemy import exists, select

from scrubjay.catalog.database import upsert
from scrubjay.catalog.files import IS_IMAGE
from scrubjay.catalog.tables import embeddings, files
from scrubjay.catalog.values import batches
from scrubjay.embed.loading import Loading
from scrubjay.embed.transformers import ClipEncoder
from scrubjay.notes import pixels
from scrubjay.notes.errors import NoteError
from scrubjay.rpc.v1 import embed_pb2 as pb
from scrubjay.runtime.blobs import Blobs, MissingBlob
from scrubjay.runtime.worker import Pipeline

# CLIP looks at a square from the middle. Left to cut it, it would first enlarge a thin strip enormously.
_SQUARE = (384, 384)


class ImageEmbedder:
    """Vectors are keyed by the model and the file's checksum, so equal bytes are encoded once."""

    def __init__(self, pipeline: Pipeline, blobs: Blobs) -> None:
        name = pipeline.settings.image_model
        self._pipeline, self._blobs = pipeline, blobs
        self._encoder = Loading(name, partial(ClipEncoder, name))
        self._name = name
        self._lock = threading.Lock()
        self._changed: set[str] = set()
        # What changed while it was off or stopped is found by looking at every image once.
        self._has_caught_up = False

    def notice(self, file_ids: Iterable[str]) -> None:
        with self._lock:
            self._changed.update(file_ids)

    def encode_query(self, request: pb.EncodeImageQueryRequest) -> pb.EncodeImageQueryResponse:
        encoder = self._encoder.get(patience=0)
        return pb.EncodeImageQueryResponse(
            model=self._id(encoder), vector=encoder.text(request.text).tobytes()
        )

    def step(self) -> None:
        self._pipeline.background.beat(math.inf)
        encoder = self._encoder.get()
        with self._lock:
            changed, self._changed = self._changed, set()
        try:
            for file_ids in batches(changed) if self._has_caught_up else [None]:
                self._encode_missing(encoder, file_ids)
        except Exception:
            self.notice(changed)
            raise
        self._has_caught_up = True

    def _encode_missing(self, encoder: ClipEncoder, file_ids: Iterable[str] | None) -> None:
        catalog, background, model = self._pipeline.catalog, self._pipeline.background, self._id(encoder)
        is_encoded = exists().where(
            embeddings.c.project_id == files.c.project_id,
            embeddings.c.model == model,
            embeddings.c.text_hash == files.c.checksum,
        )
        missing = select(files.c.project_id, files.c.checksum, files.c.size).where(IS_IMAGE, ~is_encoded)
        if file_ids is not None:
            missing = missing.where(files.c.id.in_(file_ids))
        with catalog.reading() as connection:
            rows = connection.execute(missing.distinct()).all()
        for project_id, checksum, size in rows:
            background.beat()
            if background.stopping.is_set():
                return
            try:
                vector = (
                    self._vector(encoder, project_id, checksum) if size <= pixels.MOST_READ_BYTES else b""
                )
            except MissingBlob:
                continue
            row = {"project_id": project_id, "model": model, "text_hash": checksum, "vector": vector}
            with catalog.writing(durable=False) as connection:
                connection.execute(upsert(connection, embeddings).on_conflict_do_nothing(), row)

    def _vector(self, encoder: ClipEncoder, project_id: str, checksum: str) -> bytes:
        """Empty for bytes that are no image, so that they are not tried again."""
        try:
            picture = pixels.on_white(pixels.upright(self._blobs.get(project_id, checksum), 2 * _SQUARE[0]))
        except NoteError:
            return b""
        return encoder.image(ImageOps.fit(picture, _SQUARE)).tobytes()

    def _id(self, encoder: ClipEncoder) -> str:
        return hashlib.sha256(f"images {self._name} {encoder.dimensions}".encode()).hexdigest()[:16]
