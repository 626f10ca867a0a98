"""How long each project's latest searches took. Metrics cannot say: they have no label for a project."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Sequence

from scrubjay.rpc.v1.common_pb2 import Scope

MOST_SEARCHES = 500
MOST_SERIES = 1000


class SearchTimes:
    """A search's time hints at how much was searched, so only those who may see the same files share it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        # By project and folders, the least recently searched first.
        self._series: dict[tuple[str, frozenset[str]], deque[float]] = {}

    def record(self, scope: Scope, project_ids: Sequence[str], seconds: float) -> None:
        if len(project_ids) != 1:
            return
        key = (project_ids[0], frozenset(scope.folders))
        with self._lock:
            self._series[key] = self._series.pop(key, deque(maxlen=MOST_SEARCHES))
            self._series[key].append(round(seconds * 1000, 1))
            if len(self._series) > MOST_SERIES:
                del self._series[next(iter(self._series))]

    def latest(self, scope: Scope, project_id: str) -> list[float]:
        """In milliseconds, the oldest first."""
        with self._lock:
            return list(self._series.get((project_id, frozenset(scope.folders)), ()))
