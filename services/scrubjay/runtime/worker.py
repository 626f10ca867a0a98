"""Runs one stage of the pipeline: lease files, do the work, record it, tell the next stage."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

from opentelemetry import trace
from sqlalchemy import Connection

from scrubjay.catalog import backlog
from scrubjay.catalog.backlog import FOLLOWED_BY, Lease, Stage
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.values import SECOND, now
from scrubjay.rpc.v1.events_pb2 import FilesEvent
from scrubjay.runtime.background import Background
from scrubjay.runtime.backlog_gauges import BacklogGauges
from scrubjay.runtime.bus import Bus
from scrubjay.runtime.errors import Unavailable
from scrubjay.runtime.events import HURRY, announce, subject
from scrubjay.runtime.measuring import CANCELLED, INTERNAL
from scrubjay.runtime.settings import Settings
from scrubjay.runtime.stage_meter import StageMeter
from scrubjay.runtime.telemetry import propagator, tracer
from scrubjay.runtime.turns import Turn, Turns

log = logging.getLogger(__name__)

# Stores the work's result for the files still leased, in the transaction that ends the lease.
Save = Callable[[Connection, Sequence[str]], None]
Work = Callable[[Lease], Save | None]

# However busy the writers are, a stage stops lingering after this long and one more pause.
_LONGEST_LINGER = 0.4
# Where one search has missed a write, the next is likely to follow another.
_HURRIED_SECONDS = 2.0
# A process retries one file at a time, so a file that takes it down cannot get another parked with it.
_retrying = threading.Lock()


@dataclass(frozen=True)
class Pipeline:
    catalog: Catalog
    bus: Bus
    background: Background
    settings: Settings

    def run(self, stage: Stage, work: Work, batch_size: int, linger: float = 0) -> None:
        """Each lane has its own thread, so a single write never queues behind an import.

        A stage may `linger` until the events pause for that long, or it is told to hurry. A burst of writes
        is then one batch, and does not share the processor with the work that it causes.
        """
        for bulk in (False, True):
            worker = _Worker(self, stage, bulk, work, batch_size, linger)
            name = f"{stage} ({'bulk' if bulk else 'single'})"
            self.background.repeat(name, worker.step)
            self.background.repeat(f"{name} lease", worker.renew, self.settings.lease_seconds / 3)
        if self.settings.metrics_port:
            gauges = BacklogGauges(self.catalog, stage)
            self.background.repeat(f"{stage} backlog", gauges.refresh, self.settings.sweep_seconds)


class _Worker:
    def __init__(
        self, pipeline: Pipeline, stage: Stage, bulk: bool, work: Work, batch_size: int, linger: float
    ) -> None:
        self._catalog, self._bus, self._settings = pipeline.catalog, pipeline.bus, pipeline.settings
        self._stage, self._bulk, self._work, self._batch_size = stage, bulk, work, batch_size
        self._events = pipeline.bus.subscribe(subject(stage, bulk), group=stage)
        self._linger = linger
        self._turns, self._meter = Turns(), StageMeter(stage, bulk)
        self._lease: Lease | None = None
        self._sweep_at = self._hurried_until = 0.0
        self._behind = False
        self._unreleased: tuple[Lease, str, bool] | None = None

    def step(self) -> None:
        if self._unreleased:
            self._release(*self._unreleased)
        if time.monotonic() >= self._sweep_at or (self._behind and not self._turns):
            self._sweep()
        if self._turns:
            self._receive(0)
        elif self._receive(self._settings.sweep_seconds):
            self._wait_for_pause()
        if self._turns:
            self._take(self._turns.take(self._batch_size))

    def renew(self) -> None:
        if lease := self._lease:
            with self._catalog.writing(durable=False) as connection:
                backlog.renew(connection, lease, self._settings.lease_seconds)

    def _receive(self, timeout: float) -> bool:
        """Whether any event came."""
        messages = self._events.receive(timeout)
        for message in messages:
            event = FilesEvent.FromString(message.data)
            self._turns.add(event.workspace_id, event.file_ids, message.headers)
            if message.headers.get(HURRY) == self._stage:
                self._hurried_until = time.monotonic() + _HURRIED_SECONDS
        return bool(messages)

    def _wait_for_pause(self) -> None:
        # An import's events never pause.
        deadline = time.monotonic() + (self._linger if self._bulk else _LONGEST_LINGER)
        while self._hurried_until < time.monotonic() < deadline and self._receive(self._linger):
            pass

    def _sweep(self) -> None:
        """Find what lags. It skips the bus, so the pipeline keeps moving while the broker is down."""
        self._sweep_at = time.monotonic() + self._settings.sweep_seconds
        with self._catalog.reading() as connection:
            # Leave the newest to their events, which carry the trace.
            overdue = backlog.overdue(connection, self._stage, self._bulk, before=now() - SECOND)
        self._behind = any(attempts == 0 for _, _, attempts in overdue)
        for workspace_id, file_id, attempts in overdue:
            if attempts == 0:
                self._turns.add(workspace_id, [file_id], {})
        for workspace_id, file_id, _ in [row for row in overdue if row[2]][: self._batch_size]:
            if not _retrying.acquire(blocking=False):
                return
            try:
                self._take(Turn(workspace_id, {file_id: {}}))
            finally:
                _retrying.release()

    def _take(self, turn: Turn) -> None:
        with self._catalog.writing(durable=False, bulk=self._bulk) as connection:
            seconds = self._settings.lease_seconds
            lease = backlog.claim(
                connection, self._stage, turn.workspace_id, self._bulk, [*turn.files], seconds
            )
        if not lease.files:
            return
        self._lease = lease
        with self._span(turn), self._meter.batch() as batch:
            try:
                self._finish(lease, self._work(lease))
            except Unavailable as error:
                self._turns.clear()
                self._release(lease, str(error), at_fault=False)
                raise
            except Exception as error:
                batch.outcome = CANCELLED
                # With nothing left to release, the project was removed under the work.
                if self._release(lease, f"{type(error).__name__}: {error}"[:300], at_fault=True):
                    batch.outcome = INTERNAL
                    log.exception("%s failed on %s", self._stage, ", ".join(lease.files))
            finally:
                self._lease = None

    def _finish(self, lease: Lease, save: Save | None) -> None:
        following = FOLLOWED_BY.get(self._stage, ())
        # A document's text is as much work as an import, and no single write may queue behind it.
        in_bulk = self._bulk or self._stage is Stage.EXTRACT
        with self._catalog.writing(durable=False, bulk=self._bulk) as connection:
            held, changed = backlog.finish(connection, lease)
            if save:
                save(connection, held)
            for stage in following:
                owners = {file: lease.files[file] for file in held}
                backlog.enqueue(connection, stage, owners, in_bulk, lease.written_at)
        announce(self._bus, following, lease.workspace_id, held, in_bulk)
        for bulk in (False, True):
            announce(self._bus, [self._stage], lease.workspace_id, changed, bulk)
        self._meter.finished(lease, held)
        if lost := lease.files.keys() - set(held):
            # Our lease ran out, so we may have written over a newer worker's index entries.
            with self._catalog.writing(durable=False) as connection:
                backlog.redo(connection, lease, lost)

    def _release(self, lease: Lease, error: str, at_fault: bool) -> bool:
        """Owed until it succeeds. A lease that ran out in the catalog's outage would count as a crash."""
        self._unreleased = None
        try:
            with self._catalog.writing(durable=False) as connection:
                return backlog.release(connection, lease, error.replace("\0", ""), at_fault)
        except Unavailable:
            self._unreleased = lease, error, at_fault
            raise

    def _span(self, turn: Turn) -> AbstractContextManager[trace.Span]:
        """A batch continues the trace of its first file, and links to those of the others."""
        distinct = {headers.get("traceparent"): headers for headers in turn.files.values() if headers}
        parent, *others = [propagator.extract(headers) for headers in [*distinct.values()] or [{}]]
        links = [trace.Link(trace.get_current_span(other).get_span_context()) for other in others]
        return tracer.start_as_current_span(
            self._stage.value, parent, trace.SpanKind.CONSUMER, {"scrubjay.files": len(turn.files)}, links
        )
