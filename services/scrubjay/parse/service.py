"""The parse stage: a file's current bytes become its properties, observations, tasks and passages."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from sqlalchemy import Connection, delete, insert

from scrubjay.catalog.backlog import Lease, Stage
from scrubjay.catalog.files import File, files_with_ids
from scrubjay.catalog.scope import indexes_plain_text
from scrubjay.catalog.tables import observations, passages, properties, standings, tasks
from scrubjay.notes.document import Note, parse_note
from scrubjay.notes.encoding import MAX_PLAIN_TEXT_BYTES, decode, plain_text
from scrubjay.notes.errors import NoteError
from scrubjay.notes.generated import is_generated
from scrubjay.notes.head import read_head
from scrubjay.notes.masked import mask_note, mask_path
from scrubjay.notes.paths import is_note
from scrubjay.parse.rows import Rows, rows_of
from scrubjay.runtime.blobs import Blobs
from scrubjay.runtime.worker import Pipeline, Save


def serve(pipeline: Pipeline, blobs: Blobs) -> None:
    pipeline.run(Stage.PARSE, partial(_parse_files, pipeline, blobs), batch_size=50)


def _parse_files(pipeline: Pipeline, blobs: Blobs, lease: Lease) -> Save:
    with pipeline.catalog.reading() as connection:
        present = files_with_ids(connection, lease.files).values()
        owners = {file.project_id for file in present if not is_note(file.path)}
        with_text = {project_id for project_id in owners if indexes_plain_text(connection, project_id)}
    return partial(
        _save, {file.id: _parse(pipeline, blobs, file, file.project_id in with_text) for file in present}
    )


def _parse(pipeline: Pipeline, blobs: Blobs, file: File, with_plain_text: bool) -> Rows:
    text, problem = "", None
    if is_note(file.path):
        try:
            text = decode(blobs.get(file.project_id, file.checksum)).text
        except NoteError as error:
            problem = str(error)
    elif with_plain_text and file.size > MAX_PLAIN_TEXT_BYTES:
        problem = f"It has over {MAX_PLAIN_TEXT_BYTES:,} bytes, so only its name is indexed."
    elif with_plain_text:
        text = plain_text(blobs.get(file.project_id, file.checksum))
    limits = pipeline.settings.frontmatter_limits
    if is_generated(file.path, text):
        # It only repeats other notes' titles, and would be found in their place.
        page = Note(read_head(file.path, text, limits), [], [], [], [])
        return rows_of(file._replace(path=mask_path(file.path)), page, None, [])
    # Both indexes and the encoder read only these rows, so what is masked here reaches none of them.
    masked = mask_note(file.path, text, limits)
    note = parse_note(masked.path, masked.text, limits)
    return rows_of(file._replace(path=masked.path), note, problem, masked.secrets)


def _save(parsed: dict[str, Rows], connection: Connection, file_ids: Sequence[str]) -> None:
    """A deleted file has no new rows, and so loses its old ones."""
    for table in (properties, observations, standings, tasks, passages):
        connection.execute(delete(table).where(table.c.file_id.in_(file_ids)))
        if rows := [row for file_id in file_ids if file_id in parsed for row in parsed[file_id][table]]:
            connection.execute(insert(table), rows)
