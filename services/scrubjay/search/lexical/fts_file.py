"""Connections to the FTS5 file. It is derived data, so a damaged one is replaced by an empty one."""

from __future__ import annotations

import logging
import sqlite3
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from scrubjay.runtime.errors import Unavailable
from scrubjay.runtime.metrics import OUTAGES

T = TypeVar("T")

log = logging.getLogger(__name__)

_MOST_IDLE = 4
_DAMAGED = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
_PRAGMAS = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA fullfsync = ON;
    PRAGMA secure_delete = ON;
    PRAGMA journal_size_limit = 16777216;
"""


class FtsFile:
    def __init__(self, path: Path, schema: str) -> None:
        self._path = path
        self._schema = schema
        self._pool_lock = threading.Lock()
        self._write_lock = threading.Lock()
        self._idle: list[sqlite3.Connection] = []
        # Counts the files that have been at the path, to tell which connections are out of date.
        self._epoch = 0
        self._created = False
        self._closed = False

    def read(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Run `work` on one snapshot, whatever is being written."""
        return self._transact("BEGIN", work)

    def write(self, work: Callable[[sqlite3.Connection], T]) -> T:
        with self._write_lock:
            return self._transact("BEGIN IMMEDIATE", work)

    def empty_log(self) -> None:
        with self._write_lock:
            is_busy, *_ = self._transact(
                "", lambda db: db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            )
        if is_busy:
            raise Unavailable("A long search holds the keyword index's log.")

    def discard(self) -> None:
        try:
            with self._write_lock, self._pool_lock:
                self._start_afresh()
        except OSError as error:
            raise Unavailable(f"the keyword index cannot be removed: {error.strerror}") from error

    def close(self) -> None:
        with self._pool_lock:
            self._closed = True
            self._close_idle()

    def _transact(self, begin: str, work: Callable[[sqlite3.Connection], T]) -> T:
        try:
            connection, epoch = self._borrow()
        except (sqlite3.Error, OSError) as error:
            OUTAGES.labels("lexical").inc()
            raise Unavailable(f"the keyword index cannot be opened: {error}") from error
        try:
            with connection:
                connection.execute(begin)
                return work(connection)
        except sqlite3.DatabaseError as error:
            if _is_damage(error):
                with self._pool_lock, suppress(OSError):
                    if epoch == self._epoch:
                        connection.close()
                        self._start_afresh()
            OUTAGES.labels("lexical").inc()
            raise Unavailable(f"the keyword index failed: {error}") from error
        finally:
            self._give_back(connection, epoch)

    def _borrow(self) -> tuple[sqlite3.Connection, int]:
        with self._pool_lock:
            if self._closed:
                raise Unavailable("the keyword index is closed")
            if self._created and not self._path.exists():
                self._start_afresh()
            if self._idle:
                return self._idle.pop(), self._epoch
            try:
                return self._connect(), self._epoch
            except sqlite3.DatabaseError as error:
                if not _is_damage(error):
                    raise
            self._start_afresh()
            return self._connect(), self._epoch

    def _give_back(self, connection: sqlite3.Connection, epoch: int) -> None:
        with self._pool_lock:
            if epoch == self._epoch and not self._closed and len(self._idle) < _MOST_IDLE:
                self._idle.append(connection)
                return
        connection.close()

    def _connect(self) -> sqlite3.Connection:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        connection = sqlite3.connect(self._path, timeout=3, isolation_level=None, check_same_thread=False)
        try:
            connection.executescript(
                _PRAGMAS if self._created else f"{_PRAGMAS} BEGIN; {self._schema} COMMIT;"
            )
        except sqlite3.Error:
            connection.close()
            raise
        self._created = True
        return connection

    def _start_afresh(self) -> None:
        log.warning("the keyword index is damaged, gone or reset, and will be rebuilt")
        self._close_idle()
        self._epoch += 1
        self._created = False
        for suffix in ("", "-wal", "-shm"):
            Path(f"{self._path}{suffix}").unlink(missing_ok=True)

    def _close_idle(self) -> None:
        while self._idle:
            self._idle.pop().close()


def _is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED
