"""Makes hits: each names its note, and holds the very lines that it cites."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import Connection, select

from scrubjay.catalog.extractions import Extraction, extracted_as, extraction_of
from scrubjay.catalog.files import File, files_with_ids
from scrubjay.catalog.lists import is_among
from scrubjay.catalog.scope import indexes_plain_text
from scrubjay.catalog.tables import files, passages, properties
from scrubjay.notes.encoding import MAX_PLAIN_TEXT_BYTES, decode, plain_text
from scrubjay.notes.errors import NoteError
from scrubjay.notes.formats import format_of
from scrubjay.notes.images import is_image
from scrubjay.notes.lines import BOM, storable, with_newline
from scrubjay.notes.masked import mask_note
from scrubjay.notes.paths import is_note
from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.runtime.blobs import Blobs
from scrubjay.runtime.errors import Unavailable
from scrubjay.search.entries import file_of
from scrubjay.search.excerpts import excerpt
from scrubjay.search.highlights import spans_of
from scrubjay.search.image_references import MAY_HAVE_IMAGES, embedded_near
from scrubjay.search.marks import marks_of
from scrubjay.search.ranking import Found
from scrubjay.search.selection import Area
from scrubjay.search.standings import Standings
from scrubjay.search.weights import parts_of
from scrubjay.search.words import Word

_LONGEST_LINE = 2000
_CITED = (
    select(passages, properties.c.version.label("parsed"), MAY_HAVE_IMAGES)
    .join(properties, properties.c.file_id == passages.c.file_id)
    .where(is_among(passages.c.key, "keys"))
)


class Result(NamedTuple):
    """A passage or, with `lines`, some other stretch of its note."""

    found: Found
    lines: tuple[int, int] | None = None
    details: pb.Hit | None = None


class Citer:
    def __init__(self, connection: Connection, blobs: Blobs, area: Area, standings: Standings) -> None:
        self._connection, self._blobs, self._area, self._standings = connection, blobs, area, standings
        self._files: dict[str, File] = {}
        self._lines: dict[str, list[str]] = {}

    def hits(
        self, results: Sequence[Result], words: Sequence[Word], request: pb.SearchRequest
    ) -> Iterator[pb.Hit]:
        cited = self._connection.execute(_CITED, {"keys": [each.found.key for each in results]})
        rows = {row.key: row for row in cited.all()}
        self._files |= files_with_ids(self._connection, {file_of(each.found.key) for each in results})
        illustrated = [key for key, row in rows.items() if row.may_have_images]
        images = embedded_near(self._connection, self._area.reach, illustrated)
        keys = (key for each in results for key in (each.found.key, file_of(each.found.key)))
        marks = marks_of(
            self._standings, {key: self._files[file_of(key)] for key in keys if file_of(key) in self._files}
        )
        for found, lines, details in results:
            file, row = self._files.get(file_of(found.key)), rows.get(found.key)
            if file is None or not (row or lines):
                continue
            is_inside = row and (not lines or (row.start_line <= lines[1] and lines[0] <= row.end_line))
            hit = pb.Hit(
                note=file.keys(self._area.project(file.project_id)),
                score=round(found.score, 4),
                section=row.section if row and is_inside else "",
                marks=marks.get(found.key if is_inside else file.id),
            )
            if lines:
                hit.start_line, hit.end_line = lines
                hit.text = "\n".join(
                    line if len(line) <= _LONGEST_LINE else excerpt(line, words)
                    for line in self.lines_of(file.id)[lines[0] - 1 : lines[1]]
                )
                hit.excerpt = hit.text if request.HasField("lines") else excerpt(hit.text, words)
            elif row and (
                start := row.start_line
                if row.parsed == file.version
                else self._now_at(file, row.text, row.start_line)
            ):
                hit.start_line, hit.end_line, hit.text = (
                    start,
                    start + row.end_line - row.start_line,
                    row.text,
                )
                hit.excerpt = excerpt(row.indexed_text[row.label_length :], words)
            else:
                continue
            hit.citation = f"{file.path}#L{hit.start_line}-L{hit.end_line}"
            near = images.get(found.key, []) if is_inside else []
            hit.images.extend(each.path for each in ([file] if is_image(file.path) else near))
            hit.MergeFrom(details or pb.Hit())
            if request.explain:
                hit.signals.update({name: round(value, 4) for name, value in found.signals.items()})
            if request.compact:
                hit.text = hit.excerpt = ""
            if request.highlight:
                hit.title_spans.extend(spans_of(hit.note.title, words))
                hit.excerpt_spans.extend(spans_of(hit.excerpt, words))
                whole_notes = request.items == "notes" or request.HasField("lines")
                hit.score_parts.update(parts_of(hit.signals, whole_notes))
            yield hit

    def lines_of(self, file_id: str) -> list[str]:
        """Masked as parse masks them, so that its passages are found among them."""
        if file_id not in self._files:
            self._files |= files_with_ids(self._connection, [file_id])
        if file_id not in self._lines:
            file, text = self._files.get(file_id), ""
            with suppress(NoteError):
                text = mask_note(file.path, self._text_of(file)).text if file else ""
            self._lines[file_id] = (
                storable(with_newline(text.removeprefix(BOM), "\n")).removesuffix("\n").split("\n")
            )
        return self._lines[file_id]

    def _text_of(self, file: File) -> str:
        if is_note(file.path):
            return decode(self._blobs.get(file.project_id, file.checksum)).text
        if format := extracted_as(self._connection, file):
            return (extraction_of(self._connection, file, format) or Extraction()).text
        is_text = format_of(file.path) or indexes_plain_text(self._connection, file.project_id)
        is_indexed = is_text and file.size <= MAX_PLAIN_TEXT_BYTES
        return plain_text(self._blobs.get(file.project_id, file.checksum)) if is_indexed else ""

    def _now_at(self, file: File, text: str, start_line: int) -> int | None:
        """Parse has not reached the note's head, so the passage may have moved, or be gone."""
        try:
            lines = self.lines_of(file.id)
        except Unavailable:
            return None
        if text in "\n".join(lines[start_line - 1 : start_line + text.count("\n")]):
            return start_line
        before, found, _ = "\n".join(lines).partition(text) if text else ("", "", "")
        return before.count("\n") + 1 if found else None

    def citations(self, keys: Sequence[str]) -> Mapping[str, str]:
        located = select(passages.c.key, passages.c.start_line, passages.c.end_line, files.c.path)
        rows = self._connection.execute(
            located.join(files, files.c.id == passages.c.file_id).where(
                passages.c.key.in_(keys), self._area.clause()
            )
        )
        return {key: f"{path}#L{start}-L{end}" for key, start, end, path in rows}
