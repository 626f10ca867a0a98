"""Pairs of notes that are each other's nearest in meaning, and have no link between them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, select

from scrubjay.catalog.files import File
from scrubjay.catalog.tables import note_vectors
from scrubjay.search.question import Floats
from scrubjay.search.tidying.note_words import NoteWords

_CLOSE = 0.6
# An encoder finds all texts alike in a language that it does not know, so their words must agree too.
_FEWEST_SHARED_WORDS = 2
_LEAF = 512
_TREES = 6


class Related(NamedTuple):
    one: File
    other: File
    shared_words: list[str]


def related_notes(
    connection: Connection,
    project_id: str,
    notes: Mapping[str, File],
    note_words: NoteWords,
    joined: Collection[tuple[str, str]],
) -> list[Related]:
    """The closest first. `joined` are pairs of ids that need no link, in either order."""
    stored = connection.execute(select(note_vectors).where(note_vectors.c.project_id == project_id))
    rows = sorted(
        (row for row in stored if row.file_id in notes), key=lambda row: notes[row.file_id].path_key
    )
    if len(rows) < 2:
        return []
    # While the encoder is being changed, some notes have the last one's vectors.
    [(model, _)] = Counter(row.model for row in rows).most_common(1)
    files = [notes[row.file_id] for row in rows if row.model == model]
    nearest, cosines = nearest_neighbours(
        np.stack([np.frombuffer(r.vector, np.float32) for r in rows if r.model == model])
    )
    found = []
    for index in np.argsort(-cosines.round(4), kind="stable"):
        one, other = files[index], files[nearest[index]]
        if cosines[index] < _CLOSE or nearest[nearest[index]] != index or nearest[index] < index:
            continue
        if (one.id, other.id) not in joined and (other.id, one.id) not in joined:
            others = note_words.telling_words(other.id)
            shared = [word for word in note_words.telling_words(one.id) if word in others]
            found += [Related(one, other, shared[:5])] if len(shared) >= _FEWEST_SHARED_WORDS else []
    return found


def nearest_neighbours(vectors: Floats) -> tuple[NDArray[np.intp], Floats]:
    """Exact up to a leaf's worth of notes. Beyond that, the nearest among those that share a leaf."""
    nearest, cosines = np.arange(len(vectors)), np.full(len(vectors), -1, np.float32)
    random = np.random.default_rng(0)
    for _ in range(_TREES if len(vectors) > _LEAF else 1):
        for leaf in _leaves(vectors, np.arange(len(vectors)), random):
            table = vectors[leaf] @ vectors[leaf].T
            np.fill_diagonal(table, -1)
            is_closer = table.max(axis=1) > cosines[leaf]
            nearest[leaf[is_closer]] = leaf[table.argmax(axis=1)[is_closer]]
            cosines[leaf[is_closer]] = table.max(axis=1)[is_closer]
    return nearest, cosines


def _leaves(
    vectors: Floats, rows: NDArray[np.intp], random: np.random.Generator
) -> Iterator[NDArray[np.intp]]:
    """Halves the rows again and again, along the line between two of them."""
    if len(rows) <= _LEAF:
        yield rows
        return
    one, other = vectors[random.choice(rows, 2, replace=False)]
    for half in np.array_split(rows[np.argsort(vectors[rows] @ (one - other), kind="stable")], 2):
        yield from _leaves(vectors, half, random)
