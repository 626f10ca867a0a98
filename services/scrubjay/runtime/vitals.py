"""What the probes report: whether a process's loops are turning, and whether it should be given work."""

from __future__ import annotations

import threading
import time


class Vitals:
    def __init__(self) -> None:
        self.started = threading.Event()
        self.stopping = threading.Event()
        self._due: dict[threading.Thread, float] = {}

    def beat(self, next_within: float) -> None:
        """The calling thread's loop is turning, and counts as stalled unless it says so again in time."""
        self._due[threading.current_thread()] = time.monotonic() + next_within

    def stalled(self) -> list[str]:
        """The names of the loops that are overdue or dead. Once the process is stopping, they may end."""
        now = time.monotonic()
        late = [thread.name for thread, due in self._due.copy().items() if now > due or not thread.is_alive()]
        return [] if self.stopping.is_set() else sorted(late)
