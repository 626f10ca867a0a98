"""The two stages that copy the catalog into the indexes, and the check that notices a wiped one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np
from sqlalchemy import Connection, bindparam, delete, insert, select

from scrubjay.catalog.backlog import Lease, Stage, enqueue_projects
from scrubjay.catalog.database import Catalog, upsert
from scrubjay.catalog.files import files_with_ids
from scrubjay.catalog.tables import (
    embeddings,
    generations,
    note_vectors,
    passages,
    projects,
    removed_projects,
    vocabulary,
    workspaces,
)
from scrubjay.runtime.worker import Save
from scrubjay.search.entries import FileEntries, file_of, places_of
from scrubjay.search.indexes import Indexes
from scrubjay.search.lexical import LexicalIndex
from scrubjay.search.tokens import tokenize
from scrubjay.search.typos import worth_knowing
from scrubjay.search.vectors import Vector, VectorIndex

T = TypeVar("T")

_OF_FILES = passages.c.file_id.in_(bindparam("file_ids", expanding=True))
_TEXTS = select(passages.c.key, passages.c.indexed_text).where(_OF_FILES)
VECTORS_OF_FILES = (
    select(passages.c.key, embeddings.c.vector)
    .join(
        embeddings,
        (embeddings.c.project_id == passages.c.project_id) & (embeddings.c.text_hash == passages.c.text_hash),
    )
    .where(_OF_FILES, embeddings.c.model == bindparam("model"))
)


class Indexer:
    def __init__(self, catalog: Catalog, indexes: Indexes) -> None:
        self._catalog = catalog
        self._indexes = indexes

    def index_words(self, lease: Lease) -> Save:
        self._check_generation(self._indexes.lexical, lease.workspace_id, Stage.LEXICAL)
        with self._catalog.reading() as connection:
            texts = connection.execute(_TEXTS, {"file_ids": [*lease.files]}).all()
            files = _by_file(connection, lease, texts, tokenize)
        self._indexes.lexical.replace(lease.workspace_id, files)
        return partial(_save_words, {file.file_id: file for file in files})

    def index_vectors(self, lease: Lease) -> Save:
        model, index = self._indexes.current_vectors()
        self._check_generation(index, lease.workspace_id, Stage.EMBED)
        with self._catalog.reading() as connection:
            vectors = connection.execute(VECTORS_OF_FILES, {"file_ids": [*lease.files], "model": model}).all()
            files = _by_file(connection, lease, vectors, lambda data: np.frombuffer(data, np.float32))
        index.replace(lease.workspace_id, files)
        return partial(_save_note_vectors, model, {file.file_id: file for file in files})

    def check_words(self) -> None:
        for workspace_id in self._workspaces():
            self._check_generation(self._indexes.lexical, workspace_id, Stage.LEXICAL)

    def check_vectors(self) -> None:
        for workspace_id in self._workspaces():
            # From embed, because a new model's index is empty too. It encodes only what is missing.
            self._check_generation(self._indexes.current_vectors()[1], workspace_id, Stage.EMBED)

    def forget_removed(self) -> None:
        waiting = removed_projects.c.store == "indexes"
        indexed = select(generations.c.workspace_id).distinct()
        with self._catalog.reading() as connection:
            removed = connection.execute(select(removed_projects).where(waiting)).all()
            gone = connection.scalars(
                indexed.where(generations.c.workspace_id.not_in(select(workspaces.c.id)))
            )
            gone_workspaces = gone.all()
        for project in removed:
            self._indexes.lexical.remove_project(project.workspace_id, project.id)
            self._indexes.current_vectors()[1].remove_project(project.workspace_id, project.id)
            with self._catalog.writing(durable=False) as connection:
                connection.execute(
                    delete(removed_projects).where(waiting, removed_projects.c.id == project.id)
                )
        for workspace_id in gone_workspaces:
            self._indexes.lexical.remove_workspace(workspace_id)
            with self._catalog.writing(durable=False) as connection:
                connection.execute(delete(generations).where(generations.c.workspace_id == workspace_id))

    def _workspaces(self) -> list[str]:
        with self._catalog.reading() as connection:
            return list(connection.scalars(select(projects.c.workspace_id).distinct()))

    def _check_generation(
        self, index: LexicalIndex | VectorIndex, workspace_id: str, refill_from: Stage
    ) -> None:
        found = index.generation(workspace_id)
        key = {"workspace_id": workspace_id, "stage": refill_from.value}
        with self._catalog.reading() as connection:
            recorded = connection.scalar(select(generations.c.generation).filter_by(**key))
        if found == recorded:
            return
        with self._catalog.writing(durable=False) as connection:
            record = upsert(connection, generations).values(**key, generation=found)
            connection.execute(
                record.on_conflict_do_update(index_elements=[*key], set_={"generation": found})
            )
            # The check comes before an index's first entry, so with no record nothing was lost.
            if recorded:
                in_workspace = select(projects.c.id).where(projects.c.workspace_id == workspace_id)
                enqueue_projects(connection, refill_from, connection.scalars(in_workspace).all())


def _save_words(
    files: Mapping[str, FileEntries[list[str]]], connection: Connection, held: Sequence[str]
) -> None:
    words = {
        (file.project_id, word)
        for file in map(files.__getitem__, held)
        for word in worth_knowing(set().union(*file.entries.values()))
    }
    if rows := [{"project_id": project_id, "word": word} for project_id, word in sorted(words)]:
        connection.execute(upsert(connection, vocabulary).on_conflict_do_nothing(), rows)


def _save_note_vectors(
    model: str, files: Mapping[str, FileEntries[Vector]], connection: Connection, held: Sequence[str]
) -> None:
    """What a note is about as a whole: the mean of its passages."""
    connection.execute(delete(note_vectors).where(note_vectors.c.file_id.in_(held)))
    rows = []
    for file in (files[file_id] for file_id in held if files[file_id].entries):
        # In one order, or the rounding would differ from one build to the next.
        total = np.sum([file.entries[key] for key in sorted(file.entries)], axis=0)
        rows.append(
            {
                "file_id": file.file_id,
                "project_id": file.project_id,
                "model": model,
                "vector": (total / np.linalg.norm(total)).tobytes(),
            }
        )
    if rows:
        connection.execute(insert(note_vectors), rows)


def _by_file(
    connection: Connection, lease: Lease, rows: Iterable[tuple[str, Any]], convert: Callable[[Any], T]
) -> list[FileEntries[T]]:
    present = files_with_ids(connection, lease.files)
    by_file = {
        file_id: FileEntries[T](
            file_id,
            project_id,
            places_of(project_id, present[file_id].path_key) if file_id in present else [],
            {},
        )
        for file_id, project_id in lease.files.items()
    }
    for key, value in rows:
        if file_of(key) in present:
            by_file[file_of(key)].entries[key] = convert(value)
    return list(by_file.values())
