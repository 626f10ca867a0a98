"""The background thread of one bound folder: it turns events and the clock into the engine's work."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Collection
from pathlib import Path

from scrubjay.api.errors import Refusal
from scrubjay.api.health import FolderStatus, Problem
from scrubjay.client.sync.engine import Engine
from scrubjay.client.sync.ignore import IGNORE_FILES
from scrubjay.client.sync.names import name_of, printable
from scrubjay.client.sync.watch import Watcher
from scrubjay.notes.paths import parent_of

_POLL_SECONDS = 2.0
# Some changes raise no event: a mount, a network share, an overflowing queue.
_FULL_SCAN_SECONDS = 60.0
# Timed work rests this many times as long as it ran, so a large folder costs a bounded share of a core.
_REST_FACTOR = 20
_MOST_PATHS_SURVEYED = 2000
# An ignore file in mid-save hides nothing.
_IGNORE_FILE_PAUSE_SECONDS = 0.2

log = logging.getLogger(__name__)


class Worker:
    def __init__(self, folder: Path, open_engine: Callable[[], Engine]) -> None:
        self.folder = folder
        self._open_engine = open_engine
        self._engine: Engine | None = None
        self._opening = threading.Lock()
        self._watcher = Watcher(folder, self.notice)
        self._lock = threading.Lock()
        self._noticed = {""}
        self._busy = True
        self._failure: str | None = None
        # Why the server refused the last piece of work, until one succeeds.
        self.refusal: Refusal | None = None
        self._next_poll = self._next_full_scan = 0.0
        self._wake = threading.Event()
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name="sync", daemon=True)

    def engine(self) -> Engine:
        """Loads the state on first use, which is normally in the background."""
        with self._opening:
            self._engine = self._engine or self._open_engine()
            return self._engine

    def start(self) -> None:
        if self._thread.ident is None:
            self._watcher.start()
            self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self._wake.set()
        if self._thread.ident is not None:
            self._watcher.stop()
            self._thread.join()
        if self._engine:
            self._engine.close()

    def rescan(self, confirm_deletions: bool) -> None:
        self._watcher.cover(self.engine().rescan(confirm_deletions).folders)

    def status(self) -> FolderStatus:
        busy = self._busy  # Read first: work leaves this flag only after it has reached the engine.
        idle = FolderStatus(path=printable(str(self.folder)), syncing=False, held=None)
        status = self._engine.status() if self._engine else idle
        status.syncing |= busy
        if failure := self._watcher.failure:
            reason = f"It cannot be watched ({failure}), so it is scanned every few seconds instead."
            status.problems.insert(0, Problem(file_path=".", reason=printable(reason)))
        if failure := self._failure:
            status.problems.insert(0, Problem(file_path=".", reason=printable(f"Sync will retry: {failure}")))
        return status

    def notice(self, paths: Collection[str]) -> None:
        with self._lock:
            self._noticed.update(paths)
            self._busy = True
        self._wake.set()

    def _run(self) -> None:
        while not self._stopped.is_set():
            self._wake.clear()
            try:
                rest = self._work(self.engine())
            except Exception as error:  # The thread must outlive any fault, and status must show it.
                failure = error.message if isinstance(error, Refusal) else repr(error)
                if failure != self._failure:
                    log.warning(
                        "Sync of %s failed: %s", self.folder, failure, exc_info=not isinstance(error, Refusal)
                    )
                self._failure, self.refusal = failure, error if isinstance(error, Refusal) else None
                self.notice([""])
                self._stopped.wait(_POLL_SECONDS)
            else:
                self._failure = self.refusal = None
                self._wake.wait(rest)

    def _work(self, engine: Engine) -> float:
        """Does one batch of whatever is due. Returns how long there is nothing to do."""
        with self._lock:
            noticed, self._noticed = self._noticed, set()
        if any(name_of(path) in IGNORE_FILES for path in noticed):
            self._stopped.wait(_IGNORE_FILE_PAUSE_SECONDS)
        scopes = {parent_of(path) if name_of(path) in IGNORE_FILES else path for path in noticed}

        started = time.monotonic()
        polling = started >= self._next_poll
        if polling:
            engine.poll()
            scopes |= engine.troubled_folders()
            blind = self._watcher.failure or self._watcher.root_was_replaced()
            if not engine.root_trouble and (engine.was_away or blind or started >= self._next_full_scan):
                scopes.add("")
        if scopes:
            scan = engine.survey([""] if len(scopes) > _MOST_PATHS_SURVEYED else scopes)
            self._watcher.cover(scan.folders)
        rest = _REST_FACTOR * (time.monotonic() - started)
        if "" in scopes:
            self._next_full_scan = time.monotonic() + max(_FULL_SCAN_SECONDS, 5 * rest)
        if polling:
            self._next_poll = time.monotonic() + max(_POLL_SECONDS, rest)

        if engine.step():
            return 0.0
        wait = engine.review()
        with self._lock:
            self._busy = bool(self._noticed)
        until_poll = max(self._next_poll - time.monotonic(), 0.0)
        return until_poll if wait is None else min(wait, until_poll)
