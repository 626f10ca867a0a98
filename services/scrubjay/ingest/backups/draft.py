"""A project on its way in. Its rows are worked out beforehand, so the one transaction only inserts them."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial

from sqlalchemy import Connection, Table, insert, select

from scrubjay.api.errors import Code, Refusal
from scrubjay.archive import records
from scrubjay.archive.container import CHUNK_BYTES
from scrubjay.archive.reading import Reader
from scrubjay.catalog.tables import files, folders, links, names, revisions, snapshots
from scrubjay.catalog.values import batches
from scrubjay.ingest.content import describe_stored, require_size
from scrubjay.ingest.rows import Row, file_row, link_rows, name_rows
from scrubjay.ingest.store import Store
from scrubjay.notes.paths import clean_path, fold, parent_of
from scrubjay.runtime.spool import Spool

_BLOBS_AT_ONCE, _BYTES_AT_ONCE = 200, 8 << 20


class Draft:
    def __init__(self, store: Store, reader: Reader) -> None:
        self._store, self._reader = store, reader
        self._part = reader.only_part("projects")
        self.project = reader.project(self._part)
        self.journal = reader.journal
        self._rows = {table: Spool() for table in (revisions, snapshots, files, names, links)}
        self._digest = hashlib.sha256(self.project.model_dump_json().encode())

    @property
    def fingerprint(self) -> str:
        """Of the records, which name every blob."""
        return self._digest.hexdigest()

    def read_records(self) -> None:
        settings = self._store.settings
        if self.project.revisions > settings.max_restore_revisions:
            raise Refusal(
                Code.TOO_LARGE,
                f"{self.project.name} has {self.project.revisions:,} revisions, and a restore may have "
                f"{settings.max_restore_revisions:,}. Raise SCRUBJAY_MAX_RESTORE_REVISIONS.",
            )
        for batch in batches(self._reader.revisions(self._part), 100):
            for revision in (each for each in batch if each.has_bytes):
                clean_path(revision.path, settings.max_path_bytes)
                require_size(revision.path, revision.size, settings)
            self._add_records(
                revisions, [each.model_dump() | {"path_key": fold(each.path)} for each in batch]
            )
        self._files = self._reader.files(self._part)
        self._add_records(snapshots, [each.model_dump() for each in self._reader.snapshots(self._part)])

    def store_blobs(self, project_id: str, slug: str) -> None:
        """Returns once the whole archive has been read and found sound."""
        blobs, by_checksum = self._store.blobs, defaultdict[str, list[records.File]](list)
        for file in self._files:
            by_checksum[file.checksum].append(file)
        waiting: dict[str, bytes] = {}

        def read(checksum: str) -> bytes:
            return waiting[checksum] if checksum in waiting else blobs.get(project_id, checksum)

        for blob in self._reader.blobs(self._part):
            if blob.size > CHUNK_BYTES:
                blobs.put_stream(project_id, blob.chunks)
            else:
                waiting[blob.name] = b"".join(blob.chunks)
            for file in by_checksum[blob.name]:
                content = describe_stored(file.path, file.checksum, file.size, read, self._store.settings)
                head, owner = self.journal.heads[file.id], {"file_id": file.id}
                state = {"version": file.version, "seq": head.seq, "updated_at": head.at}
                origin = {"id": file.id, "created_at": file.created_at}
                self._rows[files].add_rows([file_row(slug, content) | state | origin])
                self._rows[names].add_rows(name_rows(slug, content, owner))
                self._rows[links].add_rows(link_rows(content, owner))
            if len(waiting) >= _BLOBS_AT_ONCE or sum(map(len, waiting.values())) >= _BYTES_AT_ONCE:
                blobs.put(project_id, waiting)
                waiting.clear()
        blobs.put(project_id, waiting)
        self._reader.end()

    def taken_ids(self, connection: Connection) -> list[str]:
        """A file's id is its address on the whole server, so a copy beside its original needs another."""
        first = select(revisions.c.file_id).where(revisions.c.version == 1)
        asked = (first.where(revisions.c.file_id.in_(batch)) for batch in batches(self.journal.heads))
        return [file_id for statement in asked for file_id in connection.scalars(statement)]

    def insert(self, connection: Connection, project_id: str, new_ids: Mapping[str, str]) -> None:
        def placed(table: Table, row: Row) -> Row:
            column = "id" if table is files else "file_id"
            if row.get(column) in new_ids:
                row[column] = new_ids[row[column]]
            return row | {"project_id": project_id}

        every = {table: spool.rows() for table, spool in self._rows.items()} | {folders: self._folders()}
        for table, rows in every.items():
            for batch in batches(map(partial(placed, table), rows), 2000):
                connection.execute(insert(table), batch)

    def close(self) -> None:
        for spool in self._rows.values():
            spool.close()

    def _add_records(self, table: Table, rows: list[Row]) -> None:
        self._digest.update(repr(rows).encode())
        self._rows[table].add_rows(rows)

    def _folders(self) -> Iterator[Row]:
        """Where files spell a folder differently, the oldest decides."""
        seen: set[str] = set()
        for file in sorted(self._files, key=lambda file: file.created_at):
            folder = file.path
            while (folder := parent_of(folder)) and (key := fold(folder)) not in seen:
                seen.add(key)
                yield {"path_key": key, "path": folder, "parent_key": parent_of(key)}
