"""A model that is loaded when first needed. A download never holds up a query."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from scrubjay.runtime.errors import Unavailable

T = TypeVar("T")

_RETRY_SECONDS = 10


class Loading(Generic[T]):
    def __init__(self, name: str, load: Callable[[], T]) -> None:
        self._name, self._load = name, load
        self._lock = threading.Lock()
        self._attempt: Future[T] | None = None
        self._started = 0.0

    def get(self, patience: float | None = None) -> T:
        """Waits only until the load is `patience` seconds old, so a long one does not slow every query."""
        with self._lock:
            age = time.monotonic() - self._started
            if self._attempt is None or (
                self._attempt.done() and self._attempt.exception() and age > _RETRY_SECONDS
            ):
                self._attempt, self._started, age = Future(), time.monotonic(), 0
                threading.Thread(target=self._run, args=(self._attempt,), name="model", daemon=True).start()
            attempt = self._attempt
        try:
            failure = attempt.exception(None if patience is None else max(0, patience - age))
        except TimeoutError:
            raise Unavailable(f"The model {self._name} is still being fetched or loaded.") from None
        if failure:
            raise Unavailable(str(failure))
        return attempt.result()

    def _run(self, attempt: Future[T]) -> None:
        try:
            attempt.set_result(self._load())
        except Exception as error:
            unreadable = Unavailable(f"The model {self._name} cannot be loaded: {error}")
            attempt.set_exception(error if isinstance(error, Unavailable) else unreadable)
