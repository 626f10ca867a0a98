"""The parse stage: a file's current bytes become its properties, observations, tasks and passages."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from sqlalchemy import Connection, bindparam, delete, insert

from scrubjay.catalog.backlog import Lease, Stage
from scrubjay.catalog.files import File, files_with_ids
from scrubjay.catalog.tables import observations, passages, properties, standings, tasks
from scrubjay.notes.document import Note, parse_note
from scrubjay.notes.generated import is_generated
from scrubjay.notes.head import read_head
from scrubjay.notes.masked import mask_note, mask_path
from scrubjay.parse import extracting
from scrubjay.parse.rows import Rows, rows_of
from scrubjay.parse.texts import Text, text_of
from scrubjay.runtime.blobs import Blobs
from scrubjay.runtime.worker import Pipeline, Save

_REPLACE = [
    (table, delete(table).where(table.c.file_id.in_(bindparam("ids", expanding=True))), insert(table))
    for table in (properties, observations, standings, tasks, passages)
]


def serve(pipeline: Pipeline, blobs: Blobs) -> None:
    pipeline.run(Stage.PARSE, partial(_parse_files, pipeline, blobs), batch_size=50)
    extracting.serve(pipeline, blobs)


def _parse_files(pipeline: Pipeline, blobs: Blobs, lease: Lease) -> Save:
    with pipeline.catalog.reading() as connection:
        present = files_with_ids(connection, lease.files).values()
    texts = {file: text_of(pipeline.catalog, blobs, pipeline.settings, file) for file in present}
    extracting.request(
        pipeline, lease, {file.id: file.project_id for file in present if texts[file].needs_extraction}
    )
    return partial(_save, {file.id: _parse(pipeline, file, texts[file]) for file in present})


def _parse(pipeline: Pipeline, file: File, source: Text) -> Rows:
    limits = pipeline.settings.frontmatter_limits
    if is_generated(file.path, source.text):
        # It only repeats other notes' titles, and would be found in their place.
        page = Note(read_head(file.path, source.text, limits), [], [], [], [])
        return rows_of(file._replace(path=mask_path(file.path)), page, None, [])
    # Both indexes and the encoder read only these rows, so what is masked here reaches none of them.
    masked = mask_note(file.path, source.text, limits)
    note = parse_note(masked.path, masked.text, limits, source.format)
    return rows_of(file._replace(path=masked.path), note, source.problem, masked.secrets)


def _save(parsed: dict[str, Rows], connection: Connection, file_ids: Sequence[str]) -> None:
    """A deleted file has no new rows, and so loses its old ones."""
    for table, forget, add in _REPLACE:
        connection.execute(forget, {"ids": file_ids})
        if rows := [row for file_id in file_ids if file_id in parsed for row in parsed[file_id][table]]:
            connection.execute(add, rows)
