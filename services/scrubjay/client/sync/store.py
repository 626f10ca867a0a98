"""The SQLite file behind a project's sync state. Losing it costs one full comparison, and no data."""

from __future__ import annotations

import json
import logging
import sqlite3
from collections.abc import Mapping
from pathlib import Path

from scrubjay.client.sync.records import Base, Head, Incoming

SCHEMA_VERSION = 1
_TABLES = ("facts", "bases", "incoming")

log = logging.getLogger(__name__)


class Store:
    """Opens the file, starting afresh if it is damaged, of another schema, or about another folder."""

    def __init__(self, file: Path, folder: Path) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._open(file, str(folder))
        except (sqlite3.DatabaseError, ValueError, TypeError) as error:
            log.warning("Starting %s afresh: %s", file, error)
            self.close()
            discard(file)
            self._open(file, str(folder))

    def _open(self, file: Path, folder: str) -> None:
        self._db = db = sqlite3.connect(file, check_same_thread=False)
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = NORMAL")
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if version == 0:
            for table in _TABLES:
                db.execute(f"CREATE TABLE {table} (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID")
            self.save(facts={"folder": folder})
            db.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
        elif version != SCHEMA_VERSION:
            raise ValueError(f"its schema is version {version}")
        facts, bases, incoming = (
            ((key, json.loads(value)) for key, value in db.execute(f"SELECT key, value FROM {table}"))
            for table in _TABLES
        )
        self.facts: dict[str, str] = dict(facts)
        if self.facts.get("folder") != folder:
            raise ValueError("it describes another folder")
        self.bases = {key: Base(Head(*head), *rest) for key, (head, *rest) in bases}
        self.incoming = {key: Incoming(head and Head(*head), tuple(seen)) for key, (head, seen) in incoming}

    def save(self, **tables: Mapping[str, object]) -> None:
        """Writes the given rows in one transaction. A value of None removes its row."""
        with self._db as db:
            for table, rows in tables.items():
                gone = [(key,) for key, value in rows.items() if value is None]
                kept = [(key, json.dumps(value)) for key, value in rows.items() if value is not None]
                db.executemany(f"DELETE FROM {table} WHERE key = ?", gone)
                db.executemany(f"INSERT OR REPLACE INTO {table} VALUES (?, ?)", kept)

    def close(self) -> None:
        self._db.close()


def discard(file: Path) -> None:
    for suffix in ("-wal", "-shm", ""):
        Path(f"{file}{suffix}").unlink(missing_ok=True)
