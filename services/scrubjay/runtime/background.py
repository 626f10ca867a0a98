"""Threads that work until the process stops."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable

from scrubjay.runtime.errors import Unavailable

log = logging.getLogger(__name__)


class Background:
    def __init__(self) -> None:
        self.stopping = threading.Event()
        self._threads: list[threading.Thread] = []

    def repeat(self, name: str, step: Callable[[], None], pause: float = 0) -> None:
        """Once started, run `step` again and again, `pause` seconds apart. No failure ends the loop."""
        thread = threading.Thread(target=self._loop, args=(name, step, pause), name=name, daemon=True)
        self._threads.append(thread)

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def join(self, timeout: float) -> None:
        deadline = time.monotonic() + timeout
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _loop(self, name: str, step: Callable[[], None], pause: float) -> None:
        outage = ""
        while not self.stopping.is_set():
            try:
                step()
            except Unavailable as error:
                if str(error) != outage:
                    log.warning("%s is waiting: %s", name, error)
                outage = str(error)
                self.stopping.wait(1)
            except Exception:
                log.exception("%s failed", name)
                self.stopping.wait(1)
            self.stopping.wait(pause)
