"""What each stage of one search did, for `explain`, the metrics and the trace."""

from __future__ import annotations

import time
from collections.abc import Mapping
from itertools import islice

from opentelemetry import trace

from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.runtime import metrics
from scrubjay.runtime.telemetry import tracer

_SHOWN = 5
_MODES = ("hybrid", "text", "semantic", "title", "permalink")


def expect_searches() -> None:
    """Start at zero, or Prometheus would not see the first of each as an increase."""
    for missing in ("keyword", "meaning", "reranker"):
        metrics.DEGRADED_SEARCHES.labels(missing)
    for mode in _MODES:
        metrics.STALE_SEARCHES.labels(mode)


class Trail:
    def __init__(self, explain: bool) -> None:
        self._explain = explain
        self.stages: list[pb.SearchStage] = []
        # What the search had to do without: keyword, meaning or reranker.
        self.missing: set[str] = set()
        self._start = self._since = time.perf_counter()
        self._span = trace.get_current_span()
        # Spans are timed by the wall clock.
        self._epoch = time.time_ns() - int(1e9 * self._start)

    def passed(self, name: str, count: int, scores: Mapping[str, float] | None = None) -> None:
        """Ends a stage, which began when the last one ended. `scores` are by passage key or by word."""
        now = time.perf_counter()
        if self._explain:
            best = islice((scores or {}).items(), _SHOWN)
            self.stages.append(
                pb.SearchStage(
                    name=name,
                    count=count,
                    milliseconds=round(1000 * (now - self._since), 2),
                    best=[pb.Scored(name=key, score=round(score, 4)) for key, score in best],
                )
            )
        metrics.SEARCH_STAGE_SECONDS.labels(name).observe(now - self._since)
        if self._span.is_recording():
            began, ended = (self._epoch + int(1e9 * moment) for moment in (self._since, now))
            tracer.start_span(name, attributes={"scrubjay.count": count}, start_time=began).end(ended)
        self._since = now

    def answered(self, mode: str, response: pb.SearchResponse) -> None:
        metrics.SEARCH_SECONDS.labels(mode).observe(time.perf_counter() - self._start)
        metrics.SEARCHES.labels(mode, response.confidence).inc()
        if not response.fresh:
            metrics.STALE_SEARCHES.labels(mode).inc()
        for missing in self.missing:
            metrics.DEGRADED_SEARCHES.labels(missing).inc()
        self._span.set_attributes(
            {
                "scrubjay.mode": mode,
                "scrubjay.fresh": response.fresh,
                "scrubjay.missing": sorted(self.missing),
            }
        )
