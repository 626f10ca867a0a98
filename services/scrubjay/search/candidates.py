"""Loads the shortlisted passages, and those beside them, for a close look."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import Connection, bindparam, select

from scrubjay.catalog.lists import is_among
from scrubjay.catalog.tables import embeddings, note_vectors, passages, properties
from scrubjay.search.question import Floats
from scrubjay.search.tokens import haystack


@dataclass
class Candidate:
    key: str
    position: int
    start_line: int
    end_line: int
    indexed_text: str
    label_length: int
    # None until embed has reached the passage.
    vector: bytes | None
    token_bits: bytes | None

    def __post_init__(self) -> None:
        self.plain = self.indexed_text[self.label_length :]
        self.haystack = haystack(self.indexed_text)


# Just after a huge note, PostgreSQL's statistics are stale, and it may pair up all of that note's passages.
_chosen = (
    select(passages.c.file_id, passages.c.position)
    .where(is_among(passages.c.key, "keys"))
    .cte("chosen")
    .prefix_with("MATERIALIZED", dialect="postgresql")
)
_AROUND = (
    select(passages.c.key)
    .join(
        _chosen,
        (_chosen.c.file_id == passages.c.file_id)
        & passages.c.position.between(_chosen.c.position - 1, _chosen.c.position + 1),
    )
    .cte("around")
    .prefix_with("MATERIALIZED", dialect="postgresql")
)
_CANDIDATES = (
    select(
        *(
            passages.c[name]
            for name in ("key", "position", "start_line", "end_line", "indexed_text", "label_length")
        ),
        embeddings.c.vector,
        embeddings.c.token_bits,
    )
    .outerjoin(
        embeddings,
        (embeddings.c.project_id == passages.c.project_id)
        & (embeddings.c.model == bindparam("model"))
        & (embeddings.c.text_hash == passages.c.text_hash),
    )
    .where(passages.c.key.in_(select(_AROUND.c.key)))
    .order_by(passages.c.key)
)
_WHOLE_NOTES = (
    select(properties.c.file_id, note_vectors.c.vector, embeddings.c.token_bits)
    .outerjoin(
        note_vectors,
        (note_vectors.c.file_id == properties.c.file_id) & (note_vectors.c.model == bindparam("model")),
    )
    .outerjoin(
        embeddings,
        (embeddings.c.project_id == properties.c.project_id)
        & (embeddings.c.model == bindparam("model"))
        & (embeddings.c.text_hash == properties.c.overview_hash),
    )
    .where(is_among(properties.c.file_id, "file_ids"))
)


def load_candidates(connection: Connection, keys: Sequence[str], model: str) -> list[Candidate]:
    rows: Sequence[Sequence[Any]] = connection.execute(_CANDIDATES, {"keys": keys, "model": model}).all()
    return [Candidate(*row) for row in rows]


def load_whole_notes(
    connection: Connection, file_ids: Iterable[str], model: str
) -> tuple[dict[str, Floats], dict[str, bytes]]:
    """Each note's vector, and its overview's token bits, as far as they have been made."""
    rows = connection.execute(_WHOLE_NOTES, {"file_ids": [*file_ids], "model": model}).all()
    vectors = {file_id: np.frombuffer(vector, np.float32) for file_id, vector, _ in rows if vector}
    return vectors, {file_id: bits for file_id, _, bits in rows if bits}
