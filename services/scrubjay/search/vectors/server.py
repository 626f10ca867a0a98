"""The vector index on a Qdrant server: a collection for each model, shared by every workspace."""

from __future__ import annotations

import json
import secrets
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

import httpx
from qdrant_client import QdrantClient, models
from qdrant_client.common.client_exceptions import QdrantException
from qdrant_client.http.exceptions import ApiException, ResponseHandlingException, UnexpectedResponse

from scrubjay.runtime.errors import Unavailable, cause_of
from scrubjay.runtime.metrics import OUTAGES
from scrubjay.runtime.silence import Silence
from scrubjay.search.entries import FileEntries, Within
from scrubjay.search.vectors import Vector
from scrubjay.search.vectors.points import (
    GENERATION_POINT,
    INDEXED_FIELDS,
    batches,
    changes,
    conditions,
    key_of,
)

T = TypeVar("T")

_TIMEOUT_SECONDS = 10
_WRITES_PER_CALL = 200
_IDS_PER_CALL = 5_000
# Only a comparison with the catalog asks for this many. It needs all, and HNSW may miss some.
_EXACT_FROM = 100_000
# The last is for an answer from something else, such as a proxy's page.
_FAILURES = (ApiException, QdrantException, json.JSONDecodeError)


def connect(url: str, key: str) -> QdrantClient:
    return QdrantClient(
        url,
        api_key=key or None,
        timeout=_TIMEOUT_SECONDS,
        check_compatibility=False,
        # Qdrant drops an idle connection after 5 s.
        limits=httpx.Limits(max_keepalive_connections=16, keepalive_expiry=4),
        # No proxy from the environment, but its SSL_CERT_FILE.
        trust_env=False,
        verify=httpx.create_ssl_context(),
    )


class ServerVectors:
    def __init__(self, client: QdrantClient, model: str, dimensions: int) -> None:
        self._client = client
        self._collection = f"scrubjay-{model}"
        self._dimensions = dimensions
        self._setup_lock = threading.Lock()
        self._silence = Silence("Qdrant does not answer", "vectors", self._times_out)

    def generation(self, workspace_id: str) -> str:
        return self._call(lambda: self._find_generation() or self._set_up())

    def replace(self, workspace_id: str, files: Sequence[FileEntries[Vector]]) -> None:
        def write() -> None:
            held = dict(self._digests({"file": [file.file_id for file in files]}))
            writes, stale = changes(workspace_id, files, held)
            for batch in batches(writes, _WRITES_PER_CALL):
                points = [
                    models.PointStruct(id=point.id, vector=point.vector.tolist(), payload=point.payload)
                    for point in batch
                ]
                self._client.upsert(self._collection, points)
            for ids in batches(stale, _IDS_PER_CALL):
                self._client.delete(self._collection, models.PointIdsList(points=[*ids]))

        if files:
            self._call(write)

    def nearest(self, within: Within, vector: Vector, limit: int) -> dict[str, float]:
        fields = conditions(within)
        if limit < 1 or not all(fields.values()):
            return {}
        found = self._call(
            lambda: self._client.query_points(
                self._collection,
                vector.tolist(),
                query_filter=_filter(fields),
                limit=limit,
                search_params=models.SearchParams(exact=True) if limit >= _EXACT_FROM else None,
                with_payload=False,
            )
        )
        return {key_of(point.id): point.score for point in found.points}

    def remove_project(self, workspace_id: str, project_id: str) -> None:
        chosen = models.FilterSelector(filter=_filter({"project": [workspace_id + project_id]}))
        self._call(lambda: self._client.delete(self._collection, chosen))

    def discard(self) -> None:
        self._call(lambda: self._client.delete_collection(self._collection))

    def close(self) -> None:
        self._client.close()

    def _call(self, work: Callable[[], T]) -> T:
        """Run `work`, creating the collection if it turns out to be missing."""
        self._silence.refuse_if_silent()
        try:
            try:
                return work()
            except (UnexpectedResponse, ValueError):  # the client's local mode raises the latter
                if self._client.collection_exists(self._collection) and self._find_generation():
                    raise
            self._set_up()
            return work()
        except UnexpectedResponse as error:
            OUTAGES.labels("vectors").inc()
            raise Unavailable(f"Qdrant refused: HTTP {error.status_code}") from error
        except _FAILURES as error:
            if _is_timeout(error):
                raise self._silence.noticed() from error
            OUTAGES.labels("vectors").inc()
            raise Unavailable(f"Qdrant cannot be reached: {cause_of(error)}") from error

    def _times_out(self) -> bool:
        try:
            self._client.collection_exists(self._collection)
        except (*_FAILURES, RuntimeError) as error:  # the last once the client is closed
            return _is_timeout(error)
        return False

    def _find_generation(self) -> str:
        found = self._client.retrieve(self._collection, [GENERATION_POINT])
        return str((found[0].payload or {})["generation"]) if found else ""

    def _set_up(self) -> str:
        with self._setup_lock:
            if not self._client.collection_exists(self._collection):
                # Between unit vectors, the dot product is the cosine.
                vectors = models.VectorParams(size=self._dimensions, distance=models.Distance.DOT)
                try:
                    self._client.create_collection(self._collection, vectors)
                except UnexpectedResponse:  # another replica may have got there first
                    if not self._client.collection_exists(self._collection):
                        raise
            if not self._find_generation():
                for field in INDEXED_FIELDS:
                    self._client.create_payload_index(
                        self._collection, field, models.PayloadSchemaType.KEYWORD
                    )
                # Written last, so a collection that has a generation is complete.
                marker = models.PointStruct(
                    id=GENERATION_POINT,
                    vector=[0.0] * self._dimensions,
                    payload={"generation": secrets.token_hex(8)},
                )
                self._client.upsert(self._collection, [marker])
            return self._find_generation()

    def _digests(self, fields: Mapping[str, list[str]]) -> Iterator[tuple[str, str]]:
        offset = None
        while True:
            records, offset = self._client.scroll(
                self._collection, _filter(fields), _IDS_PER_CALL, offset=offset, with_payload=["digest"]
            )
            yield from ((str(record.id), (record.payload or {})["digest"]) for record in records)
            if offset is None:
                return


def _is_timeout(error: Exception) -> bool:
    return isinstance(error, ResponseHandlingException) and isinstance(error.source, httpx.TimeoutException)


def _filter(fields: Mapping[str, list[str]]) -> models.Filter:
    return models.Filter(
        must=[models.FieldCondition(key=name, match=models.MatchAny(any=ids)) for name, ids in fields.items()]
    )
