"""The encoder, loaded when first needed. A download never holds up a query."""

from __future__ import annotations

import threading
import time
from concurrent.futures import Future

from scrubjay.embed.model_files import locate_model
from scrubjay.embed.onnx import OnnxEncoder
from scrubjay.runtime.errors import Unavailable

_RETRY_SECONDS = 30


class Model:
    def __init__(self, name: str) -> None:
        self._name = name
        self._lock = threading.Lock()
        self._loading: Future[OnnxEncoder] | None = None
        self._retry_at = float("inf")

    def encoder(self, timeout: float | None = None) -> OnnxEncoder:
        with self._lock:
            if self._loading is None or time.monotonic() > self._retry_at:
                self._loading, self._retry_at = Future(), float("inf")
                threading.Thread(target=self._load, args=(self._loading,), name="model", daemon=True).start()
            loading = self._loading
        try:
            failure = loading.exception(timeout)
        except TimeoutError:
            raise Unavailable(f"The model {self._name} is still being fetched or loaded.") from None
        if failure:
            raise Unavailable(str(failure))
        return loading.result()

    def _load(self, loading: Future[OnnxEncoder]) -> None:
        try:
            loading.set_result(OnnxEncoder(locate_model(self._name)))
        except Exception as error:
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            unreadable = Unavailable(f"The model {self._name} cannot be loaded: {error}")
            loading.set_exception(error if isinstance(error, Unavailable) else unreadable)
