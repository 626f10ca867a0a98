"""The embedded keyword index, in SQLite FTS5.

An entry's scope is indexed beside its tokens, as words that start with `_`, which no token holds.
Its row id starts with its length, so FTS5 yields the shortest matches first without ranking any.
Rows travel as JSON, a few statements a call: each row fetched or bound would queue for the GIL again.
"""

from __future__ import annotations

import json
import re
import secrets
from collections.abc import Sequence
from pathlib import Path
from sqlite3 import Connection

from scrubjay.search.entries import FileEntries, Within
from scrubjay.search.lexical import Matches
from scrubjay.search.lexical.fts_expression import MOST_BRANCHES, Expressions, any_of
from scrubjay.search.lexical.fts_file import FtsFile
from scrubjay.search.tokens import Term

# An entry's words start with its file, and then with its project's root.
_ROOT = "substr({0}, length({1}) + 3, instr(substr({0}, length({1}) + 3) || ' ', ' ') - 1)"
_SCHEMA = f"""
    CREATE TABLE IF NOT EXISTS generations (workspace TEXT PRIMARY KEY, generation TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS serial AS SELECT 0 AS last;
    CREATE TABLE IF NOT EXISTS entries (
        id INTEGER PRIMARY KEY, file TEXT NOT NULL, key TEXT NOT NULL, project TEXT NOT NULL,
        words TEXT NOT NULL
    );
    CREATE INDEX IF NOT EXISTS entries_by_file ON entries (file);
    CREATE VIRTUAL TABLE IF NOT EXISTS postings USING fts5 (
        words, content = '', columnsize = 0, detail = none, tokenize = "ascii tokenchars '_'"
    );
    CREATE VIRTUAL TABLE IF NOT EXISTS tokens USING fts5vocab (postings, instance);
    CREATE TABLE IF NOT EXISTS sizes AS
        SELECT {_ROOT.format("words", "file")} AS root, count(*) AS entries FROM entries GROUP BY root;
    CREATE UNIQUE INDEX IF NOT EXISTS sizes_by_root ON sizes (root);
    CREATE TRIGGER IF NOT EXISTS count_in AFTER INSERT ON entries BEGIN
        INSERT INTO sizes VALUES ({_ROOT.format("new.words", "new.file")}, 1)
        ON CONFLICT (root) DO UPDATE SET entries = entries + 1;
    END;
    CREATE TRIGGER IF NOT EXISTS count_out AFTER DELETE ON entries BEGIN
        UPDATE sizes SET entries = entries - 1 WHERE root = {_ROOT.format("old.words", "old.file")};
    END;
"""
_SERIAL_BITS = 40
_ROWS_PER_STATEMENT = 5_000
_ONE_WORD = re.compile(r"[a-z0-9\x80-\ud7ff\ue000-\U0010ffff]+")


class FtsIndex:
    def __init__(self, file: Path) -> None:
        self._file = FtsFile(file, _SCHEMA)

    def generation(self, workspace_id: str) -> str:
        def find(db: Connection) -> str:
            row = db.execute(
                "SELECT generation FROM generations WHERE workspace = ?", [workspace_id]
            ).fetchone()
            return row[0] if row else ""

        def create(db: Connection) -> str:
            db.execute(
                "INSERT OR IGNORE INTO generations VALUES (?, ?)", [workspace_id, secrets.token_hex(8)]
            )
            return find(db)

        return self._file.read(find) or self._file.write(create)

    def replace(self, workspace_id: str, files: Sequence[FileEntries[list[str]]]) -> None:
        latest = {file.file_id: file for file in files}
        lengths: dict[tuple[str, ...], int] = {}
        for file in latest.values():
            scope = [f"_{file.file_id}", *(f"_{workspace_id}{place}" for place in file.places)]
            for key, tokens in file.entries.items():
                words = " ".join([*scope, *dict.fromkeys(tokens)])
                lengths[file.file_id, key, workspace_id + file.project_id, words] = len(tokens)

        def write(db: Connection) -> None:
            [held] = db.execute(
                """SELECT json_group_array(json_array(id, file, key, project, words))
                   FROM entries WHERE file IN (SELECT value FROM json_each(?))""",
                [json.dumps(list(latest))],
            ).fetchone()
            ids = {tuple(row[1:]): row[0] for row in json.loads(held)}
            _delete(db, [row_id for row, row_id in ids.items() if row not in lengths])
            _insert(db, {row: length for row, length in lengths.items() if row not in ids})

        self._file.write(write)

    def match(self, within: Within, queries: Sequence[Sequence[Term]], limit: int) -> list[Matches]:
        def read(db: Connection) -> list[Matches]:
            expressions = Expressions(db, within)
            return [_match(db, expressions, within, terms, limit) for terms in queries]

        return self._file.read(read)

    def remove_project(self, workspace_id: str, project_id: str) -> None:
        def remove(db: Connection) -> None:
            [ids] = db.execute(
                "SELECT json_group_array(id) FROM entries WHERE project = ?", [workspace_id + project_id]
            ).fetchone()
            _delete(db, json.loads(ids))
            db.execute("DELETE FROM sizes WHERE entries = 0")

        self._file.write(remove)

    def remove_workspace(self, workspace_id: str) -> None:
        self._file.write(lambda db: db.execute("DELETE FROM generations WHERE workspace = ?", [workspace_id]))

    def erase_deleted(self) -> None:
        # Until its segments are merged, FTS5 keeps a removed word beside a mark that cancels it.
        self._file.write(lambda db: db.execute("INSERT INTO postings (postings) VALUES ('optimize')"))
        self._file.empty_log()

    def discard(self, workspace_ids: Sequence[str]) -> None:
        self._file.discard()

    def close(self) -> None:
        self._file.close()


def _delete(db: Connection, ids: list[int]) -> None:
    if not ids:
        return
    chosen, listed = "FROM entries WHERE id IN (SELECT value FROM json_each(?))", [json.dumps(ids)]
    db.execute(
        f"INSERT INTO postings (postings, rowid, words) SELECT 'delete', id, words {chosen} ORDER BY id",
        listed,
    )
    db.execute(f"DELETE {chosen}", listed)


def _insert(db: Connection, lengths: dict[tuple[str, ...], int]) -> None:
    if not lengths:
        return
    [last] = db.execute("SELECT last FROM serial").fetchone()
    db.execute("UPDATE serial SET last = last + ?", [len(lengths)])
    # In order of id, because FTS5 starts a new segment whenever ids go down.
    rows = sorted(
        (min(length, 0xFFFF) << _SERIAL_BITS | serial, *row)
        for serial, (row, length) in enumerate(lengths.items(), last + 1)
    )
    columns = ", ".join(f"json_extract(value, '$[{column}]')" for column in range(5))
    for start in range(0, len(rows), _ROWS_PER_STATEMENT):
        batch = rows[start : start + _ROWS_PER_STATEMENT]
        db.execute(f"INSERT INTO entries SELECT {columns} FROM json_each(?)", [json.dumps(batch)])
        db.execute(
            """INSERT INTO postings (rowid, words)
               SELECT id, words FROM entries WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id""",
            [json.dumps([row[0] for row in batch])],
        )


def _match(
    db: Connection, expressions: Expressions, within: Within, terms: Sequence[Term], limit: int
) -> Matches:
    files = within.file_ids
    if not within.places or (files is not None and not files):
        return Matches([], 0)
    if not all(_ONE_WORD.fullmatch(term.text) for term in terms):
        return Matches([], 0)

    of_files = []
    joined = "postings CROSS JOIN entries ON id = postings.rowid"
    counted, condition, values = "postings", "postings MATCH :expression", {}
    if files is not None and len(files) > MOST_BRANCHES:
        counted, values = joined, {"files": json.dumps(list(files))}
        condition += " AND +file IN (SELECT value FROM json_each(:files))"
    elif files is not None:
        of_files = [any_of(f"_{file_id}" for file_id in files)]

    keys, total = db.execute(
        f"""SELECT group_concat(key, ' '),
                   CASE WHEN count(*) < :limit THEN count(*)
                        ELSE (SELECT count(*) FROM {counted} WHERE {condition}) END
            FROM (SELECT key FROM {joined} WHERE {condition} ORDER BY postings.rowid LIMIT :limit)""",
        {"expression": expressions.all_of(terms, *of_files), "limit": limit, **values},
    ).fetchone()
    return Matches(keys.split() if keys else [], total)
