"""The text that parse has extracted from a file's bytes."""

from __future__ import annotations

from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, select, update

from scrubjay.catalog.files import File
from scrubjay.catalog.scope import indexes_plain_text
from scrubjay.catalog.tables import extractions
from scrubjay.notes.formats import Format, format_of

# More text than this would hold up the notes that are written after it.
_SMALL_BYTES = 64 * 1024


class Extraction(NamedTuple):
    text: str = ""
    problem: str | None = None
    conditions: str | None = None
    is_stale: bool = False


def extracted_as(connection: Connection, file: File) -> Format | None:
    """None for a file that is taken as it is: a note, a small text file, a repository's HTML source."""
    format = format_of(file.path)
    if format and format.is_text and file.size <= _SMALL_BYTES:
        return None
    if format is Format.HTML and indexes_plain_text(connection, file.project_id):
        return None
    return format


def extraction_of(connection: Connection, file: File, format: Format) -> Extraction | None:
    """The file must come from a query that was narrowed to the caller's scope."""
    found = select(*(extractions.c[name] for name in Extraction._fields))
    found = found.filter_by(project_id=file.project_id, checksum=file.checksum, format=format.value)
    row = connection.execute(found).first()
    return Extraction(*row) if row else None


def mark_stale(connection: Connection, chosen: ColumnElement[bool]) -> None:
    """Parse has them extracted again when it next takes their files. They are used until then."""
    connection.execute(update(extractions).where(chosen).values(is_stale=True))
