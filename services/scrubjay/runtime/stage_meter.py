"""What one lane of a stage reports about its batches."""

from __future__ import annotations

from collections.abc import Sequence

from scrubjay.catalog.backlog import Lease, Stage
from scrubjay.runtime import metrics
from scrubjay.runtime.backlog_gauges import LANES, seconds_since
from scrubjay.runtime.measuring import Measurement, Meter

_BATCHES = Meter(metrics.BATCHES, metrics.BATCH_SECONDS)
# The stages after which a write is in an index.
_WAYS = {Stage.LEXICAL: "keyword", Stage.VECTORS: "meaning"}


class StageMeter:
    def __init__(self, stage: Stage, bulk: bool) -> None:
        self._labels = stage.value, LANES[bulk]
        _BATCHES.expect(*self._labels)
        self._finished = metrics.FINISHED_FILES.labels(*self._labels)
        way = _WAYS.get(stage)
        self._searchable = metrics.SEARCHABLE_SECONDS.labels(way, LANES[bulk]) if way else None

    def batch(self) -> Measurement:
        return _BATCHES.measure(*self._labels)

    def finished(self, lease: Lease, file_ids: Sequence[str]) -> None:
        self._finished.inc(len(file_ids))
        if self._searchable:
            for file_id in file_ids:
                self._searchable.observe(seconds_since(lease.written_at[file_id]))
