"""What only PostgreSQL needs: either end of a connection may stop answering and yet keep it open.

No timeout on a statement or a transaction can tell that from a large change. So each process asks the
server a question every second, and shows that its own open transactions are alive.
"""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar, cast

import psycopg
from psycopg.abc import PQGen
from psycopg.errors import ConnectionTimeout
from psycopg.pq import TransactionStatus
from sqlalchemy import Connection, create_engine, event, make_url

from scrubjay.runtime.errors import Unavailable
from scrubjay.runtime.metrics import OUTAGES

log = logging.getLogger(__name__)

T = TypeVar("T")

# A writer that gives no sign of life for this long loses its transaction, and with it its locks.
ABANDONED_SECONDS = 8.0
_TICK_SECONDS = 1
_SILENT_SECONDS = 4
_NO_ANSWER = "it does not answer"
_OPTIONS = {
    "application_name": "scrubjay",
    "connect_timeout": _SILENT_SECONDS,
    # These find a host that has gone, even when another has taken its name.
    "tcp_user_timeout": 10_000,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
}
# A server may have other defaults. At a stricter isolation a writer that waited for a project's lock would
# fail, and without synchronous commits a crash could lose what was acknowledged.
_PREPARE_SESSION = """
    SELECT set_config('default_transaction_isolation', 'read committed', false),
        set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), false)
"""
# idle_in_transaction_session_timeout would miss a writer that stopped halfway through a batch of rows.
_END_ABANDONED = """
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE application_name = 'scrubjay' AND usename = session_user AND datname = current_database()
      AND backend_xid IS NOT NULL AND wait_event_type = 'Client'
      AND state_change < now() - make_interval(secs => %s)
"""


class _Connection(psycopg.Connection[Any]):
    """psycopg would wait for ever. This gives up when `is_hopeless` says so of the seconds waited."""

    is_hopeless: Callable[[float], bool] = staticmethod(lambda waited: waited > _SILENT_SECONDS)

    def wait(self, gen: PQGen[T], *arguments: Any, **options: Any) -> T:
        return super().wait(self._watched(gen), *arguments, **options)

    def _watched(self, steps: PQGen[T]) -> PQGen[T]:
        began = time.monotonic()
        try:
            wanted = next(steps)
            while True:
                ready = yield wanted
                if not ready and self.is_hopeless(time.monotonic() - began):
                    self.pgconn.finish()
                    raise ConnectionTimeout(_NO_ANSWER)
                wanted = steps.send(ready)
        except StopIteration as done:
            return cast(T, done.value)


class Postgres:
    def __init__(self, url: str, pool: dict[str, Any]) -> None:
        location = make_url(url).set(drivername="postgresql+psycopg")
        self.engine = create_engine(location, pool_pre_ping=True, **pool)
        self._parameters: dict[str, Any] = {
            **self.engine.dialect.create_connect_args(location)[1],
            **_OPTIONS,
        }
        event.listen(self.engine, "do_connect", self._connect)
        self._is_silent = False
        self._writers: dict[_Connection, threading.Lock] = {}
        self._closed = threading.Event()
        for loop in (self._watch, self._show_life):
            threading.Thread(target=loop, name="catalog watch", daemon=True).start()

    def require_answers(self) -> None:
        """Or every call would wait out a timeout of its own, each behind the last."""
        if self._is_silent:
            OUTAGES.labels("catalog").inc()
            raise Unavailable(f"The catalog cannot be used: {_NO_ANSWER}")

    @contextmanager
    def kept_alive(self, connection: Connection) -> Iterator[None]:
        """Inside, a transaction may take as long as it needs over other things, such as storing blobs."""
        driver = cast(_Connection, connection.connection.driver_connection)
        self._writers[driver] = turn = threading.Lock()
        try:
            yield
        finally:
            with turn:
                del self._writers[driver]

    def close(self) -> None:
        self._closed.set()

    def _connect(self, *_event: object) -> _Connection:
        self.require_answers()
        connection = _Connection.connect(**self._parameters)
        connection.execute(_PREPARE_SESSION)
        connection.commit()
        connection.is_hopeless = lambda waited: self._is_silent and waited > _TICK_SECONDS
        return connection

    def _watch(self) -> None:
        """On a connection of its own, since blocked writers may have all of the pool's."""
        while not self._closed.is_set():
            try:
                with _Connection.connect(**self._parameters, autocommit=True) as connection:
                    self._is_silent = False
                    while not self._closed.wait(_TICK_SECONDS):
                        if ended := connection.execute(_END_ABANDONED, [ABANDONED_SECONDS]).rowcount:
                            log.warning("Ended %s transactions of a process that has gone quiet", ended)
            except ConnectionTimeout:
                self._is_silent = True
            except psycopg.Error:
                # A refusal is quick, so each call may as well get its own, with the cause.
                self._is_silent = False
                self._closed.wait(_TICK_SECONDS)

    def _show_life(self) -> None:
        earlier: set[threading.Lock] = set()
        while not self._closed.wait(_TICK_SECONDS):
            writers = self._writers.copy()
            for driver, turn in writers.items():
                # The writer's next statement meets any failure again.
                with turn, suppress(psycopg.Error):
                    is_slow = turn in earlier and self._writers.get(driver) is turn
                    if is_slow and driver.info.transaction_status == TransactionStatus.INTRANS:
                        driver.execute(";", prepare=False)
            earlier = set(writers.values())
