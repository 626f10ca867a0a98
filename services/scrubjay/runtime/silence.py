"""For a store that lets a call in and never answers it."""

from __future__ import annotations

import threading
from collections.abc import Callable

from scrubjay.runtime.errors import Unavailable
from scrubjay.runtime.metrics import OUTAGES


class Silence:
    """After one call has timed out, the others are refused at once, until the store is heard from.

    The usual circuit breaker lets a caller try. Ours hold locks, so a thread does the trying.
    """

    def __init__(self, message: str, dependency: str, times_out: Callable[[], bool]) -> None:
        self._message = message
        self._outages = OUTAGES.labels(dependency)
        self._times_out = times_out
        self._listening = threading.Lock()

    def refuse_if_silent(self) -> None:
        if self._listening.locked():
            self._outages.inc()
            raise Unavailable(self._message)

    def noticed(self) -> Unavailable:
        """Call it after a timeout, and raise what it returns."""
        if self._listening.acquire(blocking=False):
            threading.Thread(target=self._listen, name="silence", daemon=True).start()
        self._outages.inc()
        return Unavailable(self._message)

    def _listen(self) -> None:
        try:
            while self._times_out():
                pass
        finally:
            self._listening.release()
