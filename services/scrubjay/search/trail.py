"""What each stage of one search did, for `explain`."""

from __future__ import annotations

import time
from collections.abc import Mapping
from itertools import islice

from scrubjay.rpc.v1 import search_pb2 as pb

_SHOWN = 5


class Trail:
    def __init__(self) -> None:
        self.stages: list[pb.SearchStage] = []
        self._since = time.perf_counter()

    def passed(self, name: str, count: int, scores: Mapping[str, float] | None = None) -> None:
        """Ends a stage, which began when the last one ended. `scores` are by passage key or by word."""
        now = time.perf_counter()
        best = [
            pb.Scored(name=key, score=round(score, 4))
            for key, score in islice((scores or {}).items(), _SHOWN)
        ]
        self.stages.append(
            pb.SearchStage(
                name=name, count=count, milliseconds=round(1000 * (now - self._since), 2), best=best
            )
        )
        self._since = now
