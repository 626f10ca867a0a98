"""Finds a note by its id alone, as its lasting address gives it."""

from __future__ import annotations

import re

from sqlalchemy import select

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.reading import READ, Note, Read
from scrubjay.catalog.tables import files
from scrubjay.gateway.operations import Operations
from scrubjay.gateway.refusals import refusing_outages

NOTE_ID = re.compile(r"[0-9a-f]{16}")


def read_by_id(operations: Operations, note_id: str, asked: Read) -> tuple[str, Note] | None:
    """Its project's id, and the note. One out of the caller's sight is None, like one that does not exist."""
    if not NOTE_ID.fullmatch(note_id):
        return None
    with refusing_outages(), operations.backend.catalog.reading() as connection:
        project_id = connection.scalar(select(files.c.project_id).where(files.c.id == note_id))
    if not project_id:
        return None
    try:
        return project_id, operations.call(READ, asked.model_copy(update={"project": project_id}))
    except Refusal as refusal:
        if refusal.code != Code.NOT_FOUND:
            raise
        return None
