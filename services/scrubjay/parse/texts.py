"""The text that a file is indexed by."""

from __future__ import annotations

from typing import NamedTuple

from scrubjay.catalog.database import Catalog
from scrubjay.catalog.extractions import extracted_as, extraction_of
from scrubjay.catalog.files import File
from scrubjay.catalog.scope import indexes_plain_text
from scrubjay.notes.encoding import MAX_PLAIN_TEXT_BYTES, decode, decode_text_file, plain_text
from scrubjay.notes.errors import NoteError
from scrubjay.notes.formats import Format, format_of
from scrubjay.notes.paths import is_note
from scrubjay.parse.child import tesseract
from scrubjay.runtime.blobs import Blobs
from scrubjay.runtime.settings import Settings


class Text(NamedTuple):
    text: str = ""
    problem: str | None = None
    format: Format | None = None
    needs_extraction: bool = False


def text_of(catalog: Catalog, blobs: Blobs, settings: Settings, file: File) -> Text:
    try:
        if is_note(file.path):
            return Text(decode(blobs.get(file.project_id, file.checksum)).text)
        with catalog.reading() as connection:
            if format := extracted_as(connection, file):
                if found := extraction_of(connection, file, format):
                    return Text(found.text, found.problem, format, found.is_stale)
                return Text(needs_extraction=is_worth_extracting(format, settings))
            with_plain_text = indexes_plain_text(connection, file.project_id)
        if (format := format_of(file.path)) and format.is_text:
            return Text(decode_text_file(blobs.get(file.project_id, file.checksum)), format=format)
    except NoteError as error:
        return Text(problem=str(error))
    if with_plain_text and file.size > MAX_PLAIN_TEXT_BYTES:
        return Text(problem=f"It has over {MAX_PLAIN_TEXT_BYTES:,} bytes, so only its name is indexed.")
    return Text(plain_text(blobs.get(file.project_id, file.checksum)) if with_plain_text else "")


def is_worth_extracting(format: Format, settings: Settings) -> bool:
    return format is not Format.IMAGE or bool(tesseract(settings))
