"""The folder of a Qdrant Edge shard. It is derived data, so a damaged one is replaced by an empty one."""

from __future__ import annotations

import errno
import logging
import os
import secrets
import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import qdrant_edge as edge
from filelock import FileLock, Timeout

from scrubjay.runtime.errors import Unavailable
from scrubjay.runtime.metrics import OUTAGES
from scrubjay.search.vectors.points import GENERATION_POINT, INDEXED_FIELDS

log = logging.getLogger(__name__)

# Edge has one exception class. These words in its message blame the machine, and not the files.
_PASSING_TROUBLE = (
    "WouldBlock",
    *(f"os error {code})" for code in (errno.EACCES, errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.ENOSPC)),
)
# Bounds the log that the next start has to replay.
_MOST_UNFLUSHED_POINTS = 1_000


class EdgeFolder:
    def __init__(self, path: Path, dimensions: int) -> None:
        self._path = path
        self._dimensions = dimensions
        self._process_lock = FileLock(path.with_name(f"{path.name}.lock"), thread_local=False)
        self._lock = threading.Lock()
        self._shard: edge.EdgeShard | None = None
        self._unflushed = 0
        self._closed = False

    @contextmanager
    def shard(self) -> Iterator[edge.EdgeShard]:
        """The open shard. After a call on it fails it is opened again, which finds any damage."""
        shard = None
        try:
            shard = self._open()
            yield shard
        except Timeout:
            OUTAGES.labels("vectors").inc()
            raise Unavailable("the vector index is in use by another process") from None
        except BaseException as error:
            if not _is_from_edge(error) and not isinstance(error, OSError):
                raise
            with self._lock:
                if shard is self._shard:
                    self._close_shard()
            OUTAGES.labels("vectors").inc()
            raise Unavailable(f"the vector index failed: {error}") from error

    def make_durable(self, shard: edge.EdgeShard, changed_points: int) -> None:
        """Edge's mapped log already outlives the process. This makes it outlive a power cut."""
        self._unflushed += changed_points
        # A flush holds the GIL while it waits for the disk. Syncing the log does not, but only Linux
        # promises that fsync covers mapped pages.
        if sys.platform == "linux" and self._unflushed < _MOST_UNFLUSHED_POINTS:
            with suppress(FileNotFoundError):  # the log is being rotated
                for path in (*(self._path / "wal").iterdir(), self._path / "wal"):
                    _sync(path)
                return
        shard.flush()
        self._unflushed = 0

    def discard(self) -> None:
        try:
            with self._lock, suppress(FileNotFoundError):
                self._close_shard()
                shutil.rmtree(self._path)
        except OSError as error:
            raise Unavailable(f"the vector index cannot be removed: {error.strerror}") from error

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._close_shard()
            self._process_lock.release(force=True)

    def _open(self) -> edge.EdgeShard:
        with self._lock:
            if self._closed:
                raise Unavailable("the vector index is closed")
            if self._shard is not None and not (self._path / "segments").exists():
                self._close_shard()
                self._process_lock.release(force=True)
            if self._shard is None:
                self._path.mkdir(parents=True, exist_ok=True)
                self._process_lock.acquire(blocking=False)
                self._shard = self._load() or self._create()
            return self._shard

    def _load(self) -> edge.EdgeShard | None:
        if not any(self._path.iterdir()):
            return None
        try:
            shard = edge.EdgeShard.load(str(self._path), self._config())
            if generation_of(shard):
                return shard
            shard.close()
        except BaseException as error:
            if not _is_from_edge(error) or any(words in str(error) for words in _PASSING_TROUBLE):
                raise
        log.warning("the vector index is damaged, and will be rebuilt")
        shutil.rmtree(self._path)
        self._path.mkdir()
        return None

    def _create(self) -> edge.EdgeShard:
        shard = edge.EdgeShard.create(str(self._path), self._config())
        for field in INDEXED_FIELDS:
            shard.update(edge.UpdateOperation.create_field_index(field, edge.PayloadSchemaType.Keyword))
        # Written last, so a shard that has a generation is complete.
        marker = edge.Point(GENERATION_POINT, [0.0] * self._dimensions, {"generation": secrets.token_hex(8)})
        shard.update(edge.UpdateOperation.upsert_points([marker]))
        shard.flush()
        return shard

    def _config(self) -> edge.EdgeConfig:
        # Between unit vectors, the dot product is the cosine.
        vectors = edge.EdgeVectorParams(self._dimensions, edge.Distance.Dot, memory=edge.Memory.Cold)
        # Unlike HNSW, these codes are written with each point, and need no `optimize`, which holds the GIL.
        codes = edge.TurboQuantQuantizationConfig(bits=edge.TurboQuantBitSize.Bits2)
        return edge.EdgeConfig(vectors, quantization_config=codes, max_search_threads=1)

    def _close_shard(self) -> None:
        shard, self._shard = self._shard, None
        try:
            if shard is not None:
                shard.close()
        except BaseException as error:
            if not _is_from_edge(error):
                raise


def generation_of(shard: edge.EdgeShard) -> str:
    found = shard.retrieve([GENERATION_POINT], with_payload=True, with_vector=False)
    return str((found[0].payload or {}).get("generation", "")) if found else ""


def _is_from_edge(error: BaseException) -> bool:
    """Its errors are plain `Exception`s, and a Rust panic has a class that cannot be imported."""
    return type(error) is Exception or type(error).__name__ == "PanicException"


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
