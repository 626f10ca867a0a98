"""Reads many notes once each, a batch at a time, in the order of their paths."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, select

from scrubjay.catalog.files import FILE_COLUMNS, File
from scrubjay.catalog.links import link_target
from scrubjay.catalog.scope import Project
from scrubjay.catalog.tables import files, links
from scrubjay.ingest.schemas.rulebook import Rulebook, Rules
from scrubjay.ingest.store import Store
from scrubjay.notes.days import today
from scrubjay.notes.encoding import decode
from scrubjay.notes.errors import NoteError
from scrubjay.notes.head import read_head
from scrubjay.notes.links import Link
from scrubjay.notes.paths import is_note
from scrubjay.notes.schemas.labels import Label, label_of
from scrubjay.notes.schemas.usage import TargetType, Usage
from scrubjay.runtime.blobs import MissingBlob

_READERS = 4
_NOTES_AT_ONCE, _BYTES_AT_ONCE = 200, 16 << 20

TargetTypes = Mapping[tuple[str, bool], str]


class Surveyed(NamedTuple):
    file: File
    label: Label
    usage: Usage
    target_type: TargetType
    rules: Rules | None


def survey(store: Store, project: Project, book: Rulebook, wanted: ColumnElement[bool]) -> Iterator[Surveyed]:
    """No transaction stays open meanwhile, so each note is as it was when the survey began or later."""
    with store.catalog.reading() as connection:
        chosen = select(*FILE_COLUMNS).where(files.c.project_id == project.id, wanted)
        rows = connection.execute(project.reach.narrow(chosen).order_by(files.c.path_key))
        notes = [File(*row) for row in rows if is_note(row.path)]
    day, limits = today(), store.settings.frontmatter_limits
    with ThreadPoolExecutor(_READERS, "survey") as readers:
        for batch in _batches(notes):
            texts = list(readers.map(partial(_text_of, store), batch))
            read = []
            with store.catalog.reading() as connection:
                targets = _target_types(connection, project, batch)
                for file, text in zip(batch, texts, strict=True):
                    if text is None:
                        book.remarks.append(f"{file.path} cannot be read. See `scrubjay doctor`.")
                        continue
                    head = read_head(file.path, text, limits)
                    label = label_of(text, head)
                    read.append((file, text, head, label, book.for_note(connection, file.path, head, label)))
            for file, text, head, label, rules in read:
                yield Surveyed(file, label, Usage(text, head, day), partial(_among, targets[file.id]), rules)


def _batches(notes: Sequence[File]) -> Iterator[list[File]]:
    batch: list[File] = []
    size = 0
    for note in notes:
        batch.append(note)
        size += note.size
        if len(batch) == _NOTES_AT_ONCE or size >= _BYTES_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _text_of(store: Store, file: File) -> str | None:
    try:
        return decode(store.blobs.get(file.project_id, file.checksum)).text
    except (MissingBlob, NoteError):
        return None


def _target_types(
    connection: Connection, project: Project, batch: Sequence[File]
) -> Mapping[str, TargetTypes]:
    type_of_target = (
        select(files.c.type_key).where(files.c.id == link_target(project.reach)).scalar_subquery()
    )
    resolved = select(links.c.file_id, links.c.target, links.c.markdown, type_of_target).where(
        links.c.file_id.in_([file.id for file in batch])
    )
    found: dict[str, dict[tuple[str, bool], str]] = defaultdict(dict)
    for file_id, target, markdown, type_key in connection.execute(resolved):
        found[file_id][target, markdown] = type_key
    return found


def _among(types: TargetTypes, link: Link) -> str | None:
    return types.get((link.target, link.markdown))
