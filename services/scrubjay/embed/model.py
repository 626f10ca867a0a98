"""The encoder that the settings name, with its prefixes."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence

from scrubjay.embed.encoder import Encoded, Encoder
from scrubjay.runtime.errors import Unavailable
from scrubjay.runtime.metrics import ENCODED_TEXTS, ENCODER_SECONDS
from scrubjay.runtime.settings import Settings


class Model:
    def __init__(self, settings: Settings) -> None:
        self._encoder = _open_encoder(settings)
        self._query_prefix, self._document_prefix = settings.query_prefix, settings.document_prefix
        self.dimensions = len(self._encoder.encode([f"{self._query_prefix}size"])[0].vector)
        # Keys this model's embeddings and names its index, so that vectors of different models never mix.
        identity = f"{self._encoder.identity} {self.dimensions} {self._document_prefix}"
        self.id = hashlib.sha256(identity.encode()).hexdigest()[:16]

    def query(self, text: str) -> Encoded:
        return self._encode("query", self._query_prefix, [text])[0]

    def documents(self, texts: Sequence[str]) -> list[Encoded]:
        return self._encode("passage", self._document_prefix, texts)

    def _encode(self, kind: str, prefix: str, texts: Sequence[str]) -> list[Encoded]:
        with ENCODER_SECONDS.labels(kind).time():
            encoded = self._encoder.encode([prefix + text for text in texts])
        ENCODED_TEXTS.labels(kind).inc(len(texts))
        if any(len(each.vector) != self.dimensions for each in encoded):
            raise Unavailable("The encoder's vectors have changed in size. Restart Scrubjay to embed anew.")
        return [each.without_prefix(len(prefix)) for each in encoded] if prefix else encoded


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
