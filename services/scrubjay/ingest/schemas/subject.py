"""The notes that a call of bm_schema is about."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from sqlalchemy import ColumnElement, func, select

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog import identifiers
from scrubjay.catalog.scope import find_project
from scrubjay.catalog.tables import files
from scrubjay.ingest.schemas.rulebook import Rulebook
from scrubjay.ingest.schemas.showing import shown
from scrubjay.ingest.schemas.survey import Surveyed, survey
from scrubjay.ingest.store import Store
from scrubjay.notes.generated import GENERATED
from scrubjay.notes.paths import is_note
from scrubjay.notes.schemas.labels import SCHEMA, type_key
from scrubjay.rpc.v1 import schema_pb2 as pb

_IS_SCHEMA = files.c.type_key == SCHEMA


class Subject:
    def __init__(self, store: Store, request: pb.SchemaRequest) -> None:
        self._store = store
        self.type_key = type_key(request.note_type) if request.note_type else None
        self._file_id = self.schema_path = ""
        with store.catalog.reading() as connection:
            self.project = find_project(connection, request.scope, request.project, request.identifier)
            self.book = Rulebook(self.project, partial(store.blobs.get, self.project.id), store.settings)
            if request.identifier:
                file = identifiers.resolve(connection, self.project, request.identifier)
                if not is_note(file.path):
                    raise Refusal(Code.INVALID_ARGUMENT, f"{file.path} is not a note, so it has no schema.")
                label = select(files.c.type_key, files.c.entity_key).where(files.c.id == file.id)
                own_type, entity = connection.execute(label).one()
                self._file_id = file.id
                self.type_key, self.schema_path = (
                    (entity, file.path) if own_type == SCHEMA else (own_type, "")
                )
            self.type_rules = self.book.for_type(connection, self.type_key) if self.type_key else None

    def of_type(self) -> Iterator[Surveyed]:
        return self._survey(files.c.type_key == self.type_key)

    def governed(self, whole_type: bool = False) -> Iterator[Surveyed]:
        """With the schema notes. A schema's identifier stands for the notes under it."""
        if self.schema_path:
            is_it = files.c.id == self._file_id
            candidates = self._survey(is_it | files.c.has_schema | (files.c.type_key == self.type_key))
            return (each for each in candidates if (each.rules or each.file).path == self.schema_path)
        if self._file_id and not whole_type:
            return self._survey(files.c.id == self._file_id)
        if self.type_key is not None:
            return self._survey((files.c.type_key == self.type_key) | (files.c.entity_key == self.type_key))
        described = select(files.c.entity_key).where(files.c.project_id == self.project.id, _IS_SCHEMA)
        with self._store.catalog.reading() as connection:
            entities = set(connection.scalars(self.project.reach.narrow(described))) - {None}
        return self._survey(_IS_SCHEMA | files.c.has_schema | files.c.type_key.in_(entities))

    def types_in_use(self) -> str:
        count = func.count()
        by_type = select(files.c.type_key, count).where(files.c.project_id == self.project.id)
        is_of_notes = files.c.type_key.not_in([SCHEMA, GENERATED, "file"])
        by_type = by_type.where(is_of_notes).group_by(files.c.type_key)
        with self._store.catalog.reading() as connection:
            commonest = self.project.reach.narrow(by_type).order_by(count.desc(), files.c.type_key).limit(20)
            listed = ", ".join(f"{key} ({notes:,})" for key, notes in connection.execute(commonest))
        return shown(f"The types in use are: {listed}.") if listed else "The project has no notes."

    def _survey(self, wanted: ColumnElement[bool]) -> Iterator[Surveyed]:
        return survey(self._store, self.project, self.book, wanted)
