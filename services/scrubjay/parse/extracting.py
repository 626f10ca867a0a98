"""The extract stage. It has threads of its own, so no note waits behind a document.

Parse indexes a new document by its name and queues it here. Once its text is stored, parse takes it again.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial

from sqlalchemy import Connection, exists, select

from scrubjay.catalog import backlog
from scrubjay.catalog.backlog import Lease, Stage
from scrubjay.catalog.database import upsert
from scrubjay.catalog.extractions import Extraction, extracted_as, extraction_of, mark_stale
from scrubjay.catalog.files import FILE_COLUMNS, File, files_with_ids
from scrubjay.catalog.tables import IS_NOT_MARKDOWN, extractions, files
from scrubjay.notes.formats import Format
from scrubjay.parse import child
from scrubjay.parse.texts import is_worth_extracting
from scrubjay.runtime.blobs import Blobs
from scrubjay.runtime.events import announce
from scrubjay.runtime.worker import Pipeline, Save


def serve(pipeline: Pipeline, blobs: Blobs) -> None:
    pipeline.run(Stage.EXTRACT, partial(_extract, pipeline, blobs), batch_size=1)
    pipeline.background.once("extract what is missing", partial(_catch_up, pipeline))


def request(pipeline: Pipeline, lease: Lease, wanted: Mapping[str, str]) -> None:
    if wanted:
        with pipeline.catalog.writing(durable=False) as connection:
            backlog.enqueue(connection, Stage.EXTRACT, wanted, lease.bulk, lease.written_at)
        announce(pipeline.bus, [Stage.EXTRACT], lease.workspace_id, wanted, lease.bulk)


def _extract(pipeline: Pipeline, blobs: Blobs, lease: Lease) -> Save | None:
    with pipeline.catalog.reading() as connection:
        file = next(iter(files_with_ids(connection, lease.files).values()), None)
        if not (file and (format := extracted_as(connection, file))):
            return None
        if (found := extraction_of(connection, file, format)) and not found.is_stale:
            return None
    content = blobs.stream(file.project_id, file.checksum)
    return partial(
        _save, file, format, child.extract(content, format, pipeline.settings, pipeline.background)
    )


def _save(file: File, format: Format, found: Extraction, connection: Connection, held: Sequence[str]) -> None:
    """Bytes that were replaced meanwhile may have been purged."""
    if held and connection.scalar(select(files.c.checksum).where(files.c.id == file.id)) == file.checksum:
        key = {"project_id": file.project_id, "checksum": file.checksum, "format": format.value}
        stored = upsert(connection, extractions).values(key | found._asdict())
        connection.execute(stored.on_conflict_do_update(index_elements=[*key], set_=found._asdict()))


def _catch_up(pipeline: Pipeline) -> None:
    """Queues what has no text yet, and what today's programs and limits may get more from."""
    settings = pipeline.settings
    with pipeline.catalog.writing() as connection:
        mark_stale(connection, extractions.c.conditions != child.conditions(settings))
    is_done = exists().where(
        extractions.c.project_id == files.c.project_id,
        extractions.c.checksum == files.c.checksum,
        ~extractions.c.is_stale,
    )
    with pipeline.catalog.reading() as connection:
        rows = connection.execute(select(*FILE_COLUMNS).where(IS_NOT_MARKDOWN, ~is_done))
        formats = ((file, extracted_as(connection, file)) for file in map(File._make, rows.all()))
        wanted = {
            file.id: file.project_id
            for file, format in formats
            if format and is_worth_extracting(format, settings)
        }
    with pipeline.catalog.writing() as connection:
        backlog.enqueue(connection, Stage.EXTRACT, wanted, bulk=True)
