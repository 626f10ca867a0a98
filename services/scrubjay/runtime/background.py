"""Threads that work until the process stops."""

from __future__ import annotations

import logging
import math
import threading
import time
from collections.abc import Callable

from scrubjay.runtime.errors import Unavailable
from scrubjay.runtime.vitals import Vitals

log = logging.getLogger(__name__)


class Background:
    def __init__(self, vitals: Vitals | None = None, stall_seconds: float = math.inf) -> None:
        self._vitals, self._stall_seconds = vitals or Vitals(), stall_seconds
        self.stopping = threading.Event()
        self._threads: list[threading.Thread] = []

    def repeat(self, name: str, step: Callable[[], None], pause: float = 0, delay: float = 0) -> None:
        """After `delay`, run `step` again and again, `pause` seconds apart. No failure ends the loop."""
        thread = threading.Thread(target=self._loop, args=(name, step, pause, delay), name=name, daemon=True)
        self._threads.append(thread)

    def once(self, name: str, step: Callable[[], None]) -> None:
        """Run `step` until it succeeds."""

        def then_rest() -> None:
            step()
            self.beat(math.inf)
            self.stopping.wait()

        self.repeat(name, then_rest)

    def beat(self, allowance: float = 0) -> None:
        """For a long step to say that it is getting on, or is about to wait `allowance` seconds."""
        self._vitals.beat(self._stall_seconds + allowance)

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def join(self, timeout: float) -> None:
        deadline = time.monotonic() + timeout
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _loop(self, name: str, step: Callable[[], None], pause: float, delay: float) -> None:
        outage = ""
        self.stopping.wait(delay)
        while not self.stopping.is_set():
            # A step that meets an outage ends too, so a lost store never looks like a stall.
            self.beat()
            try:
                step()
            except Unavailable as error:
                if str(error) != outage:
                    log.warning("%s is waiting: %s", name, error)
                outage, rest = str(error), pause + 1
            except Exception:
                log.exception("%s failed", name)
                rest = pause + 1
            else:
                outage, rest = "", pause
            self.beat(rest)
            self.stopping.wait(rest)
