"""The text that bm_read shows for a file."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from scrubjay.catalog.extractions import extracted_as, extraction_of
from scrubjay.catalog.files import File
from scrubjay.ingest.store import Store
from scrubjay.notes.encoding import decode, decode_text_file
from scrubjay.notes.errors import NoteError
from scrubjay.notes.formats import Format, format_of
from scrubjay.notes.paths import is_note

_NOT_YET = "Its text has not been extracted. See `scrubjay status`."


class Shown(NamedTuple):
    text: str | None
    warnings: list[str]
    is_source: bool = False


def shown_text(store: Store, file: File) -> Shown:
    format = format_of(file.path)
    if format is None or (format.is_text and file.size <= store.settings.max_note_bytes):
        return Shown(_own_text(store, file), [])
    with store.catalog.reading() as connection:
        is_extracted = extracted_as(connection, file)
        found = extraction_of(connection, file, format)
    if not is_extracted:
        found, warnings = None, []
    elif found:
        warnings = [found.problem] if found.problem else []
    else:
        warnings = [] if format is Format.IMAGE else [_NOT_YET]
    if found and found.text:
        return Shown(found.text, warnings)
    if format is Format.HTML:
        return Shown(_own_text(store, file), [*warnings, "This is its HTML source."], is_source=True)
    return Shown(None, warnings)


def _own_text(store: Store, file: File) -> str | None:
    if is_note(file.path) or file.size <= store.settings.max_note_bytes:
        with suppress(NoteError):
            data = store.blobs.get(file.project_id, file.checksum)
            return decode(data).text if is_note(file.path) else decode_text_file(data)
    return None
