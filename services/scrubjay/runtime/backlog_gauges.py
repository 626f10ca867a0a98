"""Copies a stage's backlog into gauges, on a thread of its own, so that a scrape never asks the catalog."""

from __future__ import annotations

import time

from sqlalchemy import func, select

from scrubjay.catalog.backlog import Stage, is_parked
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.tables import backlog
from scrubjay.catalog.values import SECOND, now
from scrubjay.runtime.errors import Unavailable
from scrubjay.runtime.metrics import BACKLOG_AGE, BACKLOG_FILES, PARKED_FILES

LANES = {False: "single", True: "bulk"}
# A count rests this many times as long as it ran, so a huge backlog costs the catalog a bounded share.
_REST_FACTOR = 20
_LONGEST_REST = 30


class BacklogGauges:
    def __init__(self, catalog: Catalog, stage: Stage) -> None:
        self._catalog, self._stage = catalog, stage
        self._rested_at = 0.0

    def refresh(self) -> None:
        if (start := time.monotonic()) < self._rested_at:
            return
        try:
            self._count()
        except Unavailable:
            # No figure is better than an old one, which an autoscaler would act on.
            self._forget()
            raise
        end = time.monotonic()
        self._rested_at = end + min(_REST_FACTOR * (end - start), _LONGEST_REST)

    def _count(self) -> None:
        stage, parked = self._stage.value, is_parked()
        by_lane = select(
            backlog.c.bulk,
            func.count().filter(~parked).label("waiting"),
            func.min(backlog.c.queued_at).filter(~parked).label("oldest"),
            func.count().filter(parked).label("parked"),
        )
        with self._catalog.reading() as connection:
            found = connection.execute(by_lane.where(backlog.c.stage == stage).group_by(backlog.c.bulk))
            rows = {row.bulk: row for row in found}
        PARKED_FILES.labels(stage).set(sum(row.parked for row in rows.values()))
        for bulk, lane in LANES.items():
            waiting = rows[bulk].waiting if bulk in rows else 0
            BACKLOG_FILES.labels(stage, lane).set(waiting)
            BACKLOG_AGE.labels(stage, lane).set(seconds_since(rows[bulk].oldest) if waiting else 0)

    def _forget(self) -> None:
        PARKED_FILES.remove(self._stage.value)
        for lane in LANES.values():
            BACKLOG_FILES.remove(self._stage.value, lane)
            BACKLOG_AGE.remove(self._stage.value, lane)


def seconds_since(moment: int) -> float:
    """The moment is from another machine's clock, which may be ahead."""
    return max(0, now() - moment) / SECOND
