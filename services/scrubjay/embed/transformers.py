"""Encoders and rerankers from sentence-transformers, on a GPU when there is one."""

from __future__ import annotations

import os
import threading
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from scrubjay.embed.encoder import Encoded, Floats, unit
from scrubjay.runtime.errors import Unavailable

if TYPE_CHECKING:
    from PIL.Image import Image

_BATCH = 16


class TransformersEncoder:
    def __init__(self, name: str) -> None:
        self.identity = f"sentence-transformers {name}"
        self._model = _load("SentenceTransformer", name)
        # Its tokenizer is not safe to share. The lock is taken a batch at a time, so queries get in between.
        self._lock = threading.Lock()
        self._has_tokens = self._is_mean_of_tokens()

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        encoded: list[Encoded] = []
        for start in range(0, len(texts), _BATCH):
            with self._lock:
                batch = list(texts[start : start + _BATCH])
                encoded += self._by_tokens(batch) if self._has_tokens else self._by_sentence(batch)
        return encoded

    def _is_mean_of_tokens(self) -> bool:
        probe = ["Token vectors are of use only if the model's own vector is their mean."]
        own = self._by_sentence(probe)[0].vector
        try:
            mean = self._by_tokens(probe)[0].vector
        except (LookupError, AttributeError, TypeError, ValueError, NotImplementedError):
            # A static model has no token vectors, and a slow tokenizer no offsets.
            return False
        return mean.shape == own.shape and float(mean @ own) > 0.999

    def _by_sentence(self, texts: list[str]) -> list[Encoded]:
        vectors = self._model.encode(texts, prompt="", show_progress_bar=False)
        return [Encoded(vector) for vector in unit(np.asarray(vectors, np.float32))]

    def _by_tokens(self, texts: list[str]) -> list[Encoded]:
        outputs = self._model.encode(
            texts, prompt="", output_value="token_embeddings", show_progress_bar=False
        )
        limit = self._model.max_seq_length
        spans = self._model.tokenizer(texts, truncation=True, max_length=limit, return_offsets_mapping=True)
        return [
            Encoded.of_tokens(tokens.float().cpu().numpy(), offsets[: len(tokens)])
            for tokens, offsets in zip(outputs, spans["offset_mapping"], strict=True)
        ]


class ClipEncoder:
    """Puts images and the texts that describe them into one space."""

    def __init__(self, name: str) -> None:
        self._model = _load("SentenceTransformer", name)
        self._lock = threading.Lock()
        if not {"text", "image"} <= set(self._model.modalities):
            raise Unavailable(f"{name} does not encode both images and text. Name a CLIP model.")
        self.dimensions = len(self.text("size"))

    def text(self, text: str) -> Floats:
        return self._encode(text)

    def image(self, picture: Image) -> Floats:
        return self._encode(picture)

    def _encode(self, given: object) -> Floats:
        with self._lock:
            return unit(np.asarray(self._model.encode([given], show_progress_bar=False)[0], np.float32))


class Reranker:
    def __init__(self, name: str) -> None:
        self._model = _load("CrossEncoder", name)
        self._lock = threading.Lock()

    def logits(self, query: str, texts: Sequence[str]) -> list[float]:
        with self._lock:
            scores = self._model.predict(
                [(query, text) for text in texts], activation_fn=lambda logit: logit, show_progress_bar=False
            )
        return [float(score) for score in scores]


def fetch(kind: str, name: str, folder: Path | None) -> None:
    """Loads the model, since only that tells which of its files are needed."""
    try:
        model = _load(kind, name)
    except (OSError, ValueError) as error:
        raise Unavailable(f"The model {name} cannot be fetched: {error}") from error
    if folder:
        model.save(str(folder))


def _load(kind: str, name: str) -> Any:
    """From the cache when it is there, so that a start asks the hub nothing."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        model_class = getattr(import_module("sentence_transformers"), kind)
    except ModuleNotFoundError:
        raise Unavailable(
            f"{name} needs sentence-transformers. Install Scrubjay with its `models` extra."
        ) from None
    try:
        return model_class(name, local_files_only=True)
    except OSError:
        return model_class(name)
