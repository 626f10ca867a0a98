"""Labels the files that an older version stored, and that the migration could not label.

Those are the ones that parse had not reached, and any that an old replica writes during an upgrade.
"""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from functools import partial

from sqlalchemy import select, update

from scrubjay.api.errors import Refusal
from scrubjay.catalog.files import FILE_COLUMNS, File
from scrubjay.catalog.scope import hold_project
from scrubjay.catalog.tables import IS_UNLABELLED, files
from scrubjay.catalog.values import batches
from scrubjay.ingest.content import describe_stored
from scrubjay.ingest.rows import label_row
from scrubjay.ingest.store import Store
from scrubjay.runtime.background import Background
from scrubjay.runtime.blobs import MissingBlob

_BEHIND = select(*FILE_COLUMNS).where(IS_UNLABELLED)


def catch_up(store: Store, background: Background) -> None:
    behind: dict[str, list[File]] = defaultdict(list)
    with store.catalog.reading() as connection:
        for row in connection.execute(_BEHIND):
            behind[row.project_id].append(File(*row))
    for project_id, found in behind.items():
        for batch in batches(found, 100):
            if background.stopping.is_set():
                return
            background.beat()
            _label(store, project_id, batch)


def _label(store: Store, project_id: str, batch: list[File]) -> None:
    read, updates = partial(store.blobs.get, project_id), []
    for file in batch:
        # Bytes that are lost, or past a limit that has been lowered since, must not hold up the rest.
        with suppress(MissingBlob, Refusal):
            content = describe_stored(file.path, file.checksum, file.size, read, store.settings)
            unchanged = update(files).filter_by(id=file.id, version=file.version)
            updates.append(unchanged.values(label_row(content)))
    with store.catalog.writing(durable=False) as connection:
        hold_project(connection, project_id)
        for statement in updates:
            connection.execute(statement)
