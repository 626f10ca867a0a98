"""The encoder that the settings name, with its prefixes."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from scrubjay.embed.encoder import Encoded, Encoder
from scrubjay.runtime.errors import Unavailable
from scrubjay.runtime.metrics import ENCODED_TEXTS, ENCODER_SECONDS
from scrubjay.runtime.settings import Settings


class Embedding(NamedTuple):
    """What is stored of a passage."""

    vector: bytes
    token_bits: bytes | None

    @classmethod
    def of(cls, encoded: Encoded) -> Embedding:
        """Of each token vector only the signs are kept, which is a thirty-second of its size."""
        bits = None if encoded.tokens is None else np.packbits(encoded.tokens > 0, axis=1).tobytes()
        return cls(encoded.vector.tobytes(), bits)


class Model:
    def __init__(self, settings: Settings) -> None:
        self._encoder = _open_encoder(settings)
        self._query_prefix, self._document_prefix = settings.query_prefix, settings.document_prefix
        [probe] = self._encoder.encode([f"{self._query_prefix}size"])
        self.dimensions = len(probe.vector)
        # Keys this model's embeddings and names its index, so that vectors of different models never mix.
        identity = f"{self._encoder.identity} {self.dimensions} {self._document_prefix}"
        self.id = hashlib.sha256(identity.encode()).hexdigest()[:16]

    def query(self, text: str) -> Encoded:
        [encoded] = self._encode("query", self._query_prefix, [text])
        return encoded

    def documents(self, texts: Sequence[str]) -> list[Embedding]:
        return [Embedding.of(each) for each in self._encode("passage", self._document_prefix, texts)]

    def _encode(self, kind: str, prefix: str, texts: Sequence[str]) -> Iterator[Encoded]:
        with ENCODER_SECONDS.labels(kind).time():
            for each in self._encoder.encode([prefix + text for text in texts]):
                if len(each.vector) != self.dimensions:
                    raise Unavailable(
                        "The encoder's vectors have changed in size. Restart Scrubjay to embed anew."
                    )
                yield each.without_prefix(len(prefix)) if prefix else each
        ENCODED_TEXTS.labels(kind).inc(len(texts))


def _open_encoder(settings: Settings) -> Encoder:
    if settings.encoder == "sentence-transformers":
        from scrubjay.embed.transformers import TransformersEncoder

        return TransformersEncoder(settings.model)
    if settings.encoder == "openai":
        from scrubjay.embed.endpoint import EndpointEncoder

        return EndpointEncoder(settings.encoder_url or "", settings.encoder_key, settings.model)
    from scrubjay.embed.model_files import locate_model
    from scrubjay.embed.onnx import OnnxEncoder

    return OnnxEncoder(locate_model(settings.model))
