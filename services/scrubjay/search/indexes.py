"""The two indexes. The vector index opens once embed has said which model it runs."""

from __future__ import annotations

import threading
from pathlib import Path

from scrubjay.rpc.v1.embed_pb2 import DescribeRequest
from scrubjay.rpc.v1.embed_pb2_grpc import EmbedServiceStub
from scrubjay.runtime.grpc_client import Peer
from scrubjay.runtime.settings import Settings
from scrubjay.search.lexical import open_lexical
from scrubjay.search.vectors import VectorIndex, open_vectors


class Indexes:
    def __init__(self, settings: Settings, folder: Path, embed: Peer[EmbedServiceStub]) -> None:
        self.lexical = open_lexical(settings.lexical_url, folder / "lexical.db", settings.lexical_key)
        self.embed = embed
        self._settings = settings
        self._folder = folder / "vectors"
        self._by_model: dict[str, VectorIndex] = {}
        self._lock = threading.Lock()

    def current_vectors(self) -> tuple[str, VectorIndex]:
        """The model that embed runs now, and its index."""
        model = self.embed.call(self.embed.stub.Describe, DescribeRequest())
        return model.model, self.vectors(model.model, model.dimensions)

    def vectors(self, model: str, dimensions: int) -> VectorIndex:
        with self._lock:
            if model not in self._by_model:
                url, key = self._settings.vectors_url, self._settings.vectors_key
                self._by_model[model] = open_vectors(url, self._folder, model, dimensions, key)
            return self._by_model[model]

    def close(self) -> None:
        self.lexical.close()
        for index in self._by_model.values():
            index.close()
