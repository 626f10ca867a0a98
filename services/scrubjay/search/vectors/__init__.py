"""The vector index. Each model has its own, so vectors of different models never mix."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from scrubjay.search.entries import FileEntries, Within

Vector = NDArray[np.float32]


class VectorIndex(Protocol):
    """Thread-safe. An index that cannot be reached raises `Unavailable` within seconds."""

    def generation(self, workspace_id: str) -> str:
        """An id that changes when the workspace's vectors have been wiped. Creates the index if need be."""

    def replace(self, workspace_id: str, files: Sequence[FileEntries[Vector]]) -> None:
        """Make these files' entries (each a unit vector) exactly the given ones.

        They are searchable on return. Meanwhile a file has its old entries, its new ones or both.
        """

    def nearest(self, within: Within, vector: Vector, limit: int) -> dict[str, float]:
        """The keys of the closest entries with their cosines, closest first."""

    def remove_project(self, workspace_id: str, project_id: str) -> None: ...

    def discard(self) -> None:
        """Give up the whole index, without relying on what is in it."""

    def close(self) -> None: ...


def open_vectors(url: str | None, folder: Path, model: str, dimensions: int, key: str = "") -> VectorIndex:
    """A Qdrant server at `url`, or Qdrant Edge in `folder` without one. `model` is a hex id."""
    if url:
        from scrubjay.search.vectors.server import ServerVectors, connect

        return ServerVectors(connect(url, key), model, dimensions)
    from scrubjay.search.vectors.edge import EdgeVectors

    return EdgeVectors(folder / model, dimensions)
