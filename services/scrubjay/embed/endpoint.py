"""An encoder behind an OpenAI-compatible `/embeddings` endpoint. It gives no token vectors."""

from __future__ import annotations

from collections.abc import Sequence

import httpx
import numpy as np

from scrubjay.embed.encoder import Encoded, unit
from scrubjay.notes.secrets import mask
from scrubjay.runtime.errors import Unavailable, cause_of

# The most that Hugging Face's Text Embeddings Inference takes by default.
_BATCH = 32
# These say that a text is at fault, so its file is parked rather than tried for ever.
_REFUSED_INPUT = (400, 413, 422)


class EndpointEncoder:
    def __init__(self, url: str, key: str, model: str) -> None:
        self.identity = f"openai {model}"
        self._model = model
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._http = httpx.Client(base_url=url, headers=headers, timeout=httpx.Timeout(60, connect=3))

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        return [
            each
            for start in range(0, len(texts), _BATCH)
            for each in self._post(texts[start : start + _BATCH])
        ]

    def _post(self, texts: Sequence[str]) -> list[Encoded]:
        # Passages come masked already, but this is the one place where text leaves the server.
        request = {"model": self._model, "input": [mask(text) for text in texts]}
        try:
            response = self._http.post("embeddings", json=request)
        except httpx.HTTPError as error:
            raise Unavailable(f"The encoder endpoint cannot be reached ({cause_of(error)}).") from None
        if not response.is_success:
            # Not its body, which may quote the text or the key.
            failure = ValueError if response.status_code in _REFUSED_INPUT else Unavailable
            raise failure(
                f"The encoder endpoint answered HTTP {response.status_code}. Check its URL, key and model."
            )
        try:
            by_index = {entry["index"]: entry["embedding"] for entry in response.json()["data"]}
            vectors = np.array([by_index[index] for index in range(len(texts))], np.float32)
            if vectors.ndim != 2 or not vectors.size or not np.isfinite(vectors).all():
                raise ValueError
        except (ValueError, LookupError, TypeError):
            raise Unavailable("The encoder endpoint's answer is not a list of embeddings.") from None
        return [Encoded(vector) for vector in unit(vectors)]
