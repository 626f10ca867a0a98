"""The embedded vector index: one Qdrant Edge shard for every workspace.

A small shard is searched exactly. In a large one, two bits for each dimension choose the candidates, and
their whole vectors give the cosines.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import qdrant_edge as edge

from scrubjay.search.entries import FileEntries, Within
from scrubjay.search.vectors import Vector
from scrubjay.search.vectors.edge_folder import EdgeFolder, generation_of
from scrubjay.search.vectors.points import batches, changes, conditions, key_of

# Edge holds the GIL throughout a call, so each is kept to a few milliseconds.
_WRITES_PER_CALL = 32
_IDS_PER_CALL = 500
_MOST_SEARCHED_EXACTLY = 10_000
_EXACTLY = edge.QuantizationSearchParams(ignore=True)
_BY_CODES = edge.QuantizationSearchParams(rescore=True, oversampling=4)


class EdgeVectors:
    def __init__(self, folder: Path, dimensions: int) -> None:
        self._folder = EdgeFolder(folder, dimensions)
        self._write_lock = threading.Lock()

    def generation(self, workspace_id: str) -> str:
        with self._folder.shard() as shard:
            return generation_of(shard)

    def replace(self, workspace_id: str, files: Sequence[FileEntries[Vector]]) -> None:
        if not files:
            return
        with self._write_lock, self._folder.shard() as shard:
            held = dict(_digests(shard, {"file": [file.file_id for file in files]}))
            writes, stale = changes(workspace_id, files, held)
            for batch in batches(writes, _WRITES_PER_CALL):
                points = [edge.Point(point.id, point.vector.tolist(), point.payload) for point in batch]
                shard.update(edge.UpdateOperation.upsert_points(points))
            _delete(shard, stale)
            self._folder.make_durable(shard, len(writes) + len(stale))

    def nearest(self, within: Within, vector: Vector, limit: int) -> dict[str, float]:
        fields = conditions(within)
        if limit < 1 or not all(fields.values()):
            return {}
        with self._folder.shard() as shard:
            is_small = shard.info().points_count <= max(_MOST_SEARCHED_EXACTLY, limit)
            request = edge.QueryRequest(
                limit,
                query=edge.Query.Nearest(vector.tolist()),
                filter=_filter(fields),
                params=edge.SearchParams(quantization=_EXACTLY if is_small else _BY_CODES),
                with_payload=False,
                with_vector=False,
            )
            return {key_of(point.id): point.score for point in shard.query(request)}

    def remove_project(self, workspace_id: str, project_id: str) -> None:
        with self._write_lock, self._folder.shard() as shard:
            ids = [point_id for point_id, _ in _digests(shard, {"project": [workspace_id + project_id]})]
            _delete(shard, ids)
            self._folder.make_durable(shard, len(ids))

    def discard(self) -> None:
        with self._write_lock:
            self._folder.discard()

    def close(self) -> None:
        with self._write_lock:
            self._folder.close()


def _filter(fields: Mapping[str, list[str]]) -> edge.Filter:
    return edge.Filter(must=[edge.FieldCondition(name, _any_of(values)) for name, values in fields.items()])


def _any_of(values: list[str]) -> edge.MatchValue | edge.MatchAny:
    """`MatchAny` gathers its points in a set first, which takes longer than scoring them."""
    return edge.MatchValue(values[0]) if len(values) == 1 else edge.MatchAny(values)


def _digests(shard: edge.EdgeShard, fields: Mapping[str, list[str]]) -> Iterator[tuple[str, str]]:
    chosen, offset = _filter(fields), None
    while True:
        records, offset = shard.scroll(edge.ScrollRequest(offset, _IDS_PER_CALL, chosen, ["digest"], False))
        yield from ((str(record.id), (record.payload or {}).get("digest", "")) for record in records)
        if offset is None:
            return


def _delete(shard: edge.EdgeShard, ids: list[str]) -> None:
    for batch in batches(ids, _IDS_PER_CALL):
        shard.update(edge.UpdateOperation.delete_points([*batch]))
