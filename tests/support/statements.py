"""Counts the SQL that a piece of code runs."""

import threading
from contextlib import contextmanager

from sqlalchemy import Engine, event


@contextmanager
def statements():
    """Those that this thread sends to any catalog, apart from the ones that open a transaction."""
    seen, thread = [], threading.current_thread()

    def record(_connection, _cursor, statement, *_rest):
        if threading.current_thread() is thread and not statement.startswith(("BEGIN", "PRAGMA")):
            seen.append(statement)

    event.listen(Engine, "before_cursor_execute", record)
    try:
        yield seen
    finally:
        event.remove(Engine, "before_cursor_execute", record)
