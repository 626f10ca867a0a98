"""Connections and transactions: the rest of the code need not know which database it is talking to."""

from __future__ import annotations

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Table, create_engine, event, exc
from sqlalchemy.dialects import postgresql, sqlite
from tenacity import retry, retry_if_exception_message, stop_after_delay, wait_random

from scrubjay.runtime.errors import InDoubt, Unavailable
from scrubjay.runtime.metrics import OUTAGES
from scrubjay.runtime.silence import Silence

_FAILURES = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError)
# Our own writers take turns, so this is only the wait for another program.
_LOCKED_SECONDS = 5


class Catalog:
    def __init__(self, url: str | None, file: Path) -> None:
        """PostgreSQL at `url`, or SQLite in `file` without one."""
        self.is_sqlite = not url
        # SQLite has one writer and makes the others poll. A lock hands over at once.
        self._writer: AbstractContextManager[Any] = threading.Lock() if self.is_sqlite else nullcontext()
        self._bulk_writer: AbstractContextManager[Any] = threading.Lock() if self.is_sqlite else nullcontext()
        pool = {"pool_size": 8, "pool_use_lifo": True, "hide_parameters": True}
        self._server = None
        self._locked = Silence("The catalog is locked by another program.", "catalog", self._stays_locked)
        if url:
            from scrubjay.catalog.postgres import Postgres

            self._server = Postgres(url, pool)
            self._engine = self._server.engine
        else:
            location = URL.create("sqlite", database=str(file))
            self._engine = create_engine(
                location, connect_args={"timeout": _LOCKED_SECONDS}, max_overflow=-1, **pool
            )
            event.listen(self._engine, "connect", _prepare_sqlite)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One snapshot for every query inside."""
        with _reachable(), self._connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection
            # A rollback would make psycopg forget its prepared statements.
            connection.commit()

    @contextmanager
    def writing(self, durable: bool = True, bulk: bool = False) -> Iterator[Connection]:
        """Commits on leaving. Only what can be rebuilt may skip the wait for the disk.

        `bulk` writers queue among themselves first, so any other waits for one of them at most.
        """
        turn = self._bulk_writer if bulk else nullcontext()
        with turn, self._writer, _reachable(), self._connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql(f"PRAGMA synchronous={'FULL' if durable else 'NORMAL'}")
                self._locked.refuse_if_silent()
                if not _gets_lock(connection):
                    raise self._locked.noticed()
            elif not durable:
                connection.exec_driver_sql("SET LOCAL synchronous_commit TO off")
            with self._server.kept_alive(connection) if self._server else nullcontext():
                yield connection
            with _reachable(Unavailable if self.is_sqlite else InDoubt):
                connection.commit()

    def erase_deleted(self) -> None:
        """Deleted rows linger in SQLite's log. PostgreSQL vacuums its own."""
        if self.is_sqlite:
            with self._writer, _reachable(), self._connect() as connection:
                if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                    raise Unavailable("A long query holds the catalog's log.")

    def close(self) -> None:
        if self._server:
            self._server.close()
        self._engine.dispose()

    def _connect(self) -> Connection:
        if self._server:
            self._server.require_answers()
        return self._engine.connect()

    def _stays_locked(self) -> bool:
        with suppress(exc.DBAPIError), self._engine.connect() as connection:
            return not _gets_lock(connection)
        return False


def upsert(connection: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    """An insert that takes `on_conflict_...`, which each dialect declares for itself."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


@contextmanager
def _reachable(failure: type[Unavailable] = Unavailable) -> Iterator[None]:
    try:
        yield
    except (exc.DBAPIError, exc.TimeoutError) as error:
        # SQLite reports a damaged file with the base class itself.
        if not isinstance(error, _FAILURES) and type(error) is not exc.DatabaseError:
            raise
        OUTAGES.labels("catalog").inc()
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        raise failure(f"The catalog cannot be used: {cause}") from error


def _gets_lock(connection: Connection) -> bool:
    try:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    except exc.OperationalError as error:
        if getattr(error.orig, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY:
            return False
        raise
    return True


# SQLite's own timeout does not cover two programs that both turn a new file to WAL.
@retry(
    retry=retry_if_exception_message("database is locked"),
    stop=stop_after_delay(_LOCKED_SECONDS),
    wait=wait_random(0, 0.05),
    reraise=True,
)
def _prepare_sqlite(connection: Any, _record: object) -> None:
    connection.isolation_level = None
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA foreign_keys=ON")
    # So that a purged secret does not stay in a free page.
    connection.execute("PRAGMA secure_delete=ON")
    # On macOS a plain fsync leaves the data in the drive's cache.
    connection.execute("PRAGMA fullfsync=ON")
