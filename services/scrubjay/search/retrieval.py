"""Gathers a query's evidence from both indexes, and checks it against the catalog."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from sqlalchemy import Connection, bindparam, func, select

from scrubjay.catalog.database import Catalog
from scrubjay.catalog.tables import files, passages, properties
from scrubjay.catalog.values import batches
from scrubjay.rpc.v1.embed_pb2 import EncodeQueryRequest
from scrubjay.runtime.errors import Unavailable
from scrubjay.search.entries import Within, file_of
from scrubjay.search.indexes import Indexes
from scrubjay.search.indexing import VECTORS_OF_FILES
from scrubjay.search.ranking import Evidence, Place, TermHits
from scrubjay.search.tokens import Term, holds, tokenize
from scrubjay.search.vectors import Vector

# Below this cosine a passage is no more like the query than any other text.
_UNRELATED = 0.15

_PLACES = (
    select(passages.c.key, passages.c.position, passages.c.words)
    .join(files, files.c.id == passages.c.file_id)
    .where(passages.c.key.in_(bindparam("keys", expanding=True)))
)
_OF_FILES = (
    select(passages.c.key, passages.c.position, passages.c.words, passages.c.indexed_text)
    .join(files, files.c.id == passages.c.file_id)
    .where(passages.c.file_id.in_(bindparam("file_ids", expanding=True)))
)
_PASSAGE_COUNT = select(func.coalesce(func.sum(properties.c.passages), 0)).where(
    properties.c.project_id.in_(bindparam("project_ids", expanding=True))
)


@dataclass
class Retrieval:
    catalog: Catalog
    indexes: Indexes
    within: Within
    project_ids: Sequence[str]
    unindexed: Sequence[str]
    warnings: list[str] = field(default_factory=list)
    terms: Sequence[Term] = ()
    model: str = ""
    vector: Vector | None = None

    def encode(self, query: str) -> None:
        embed = self.indexes.embed
        try:
            encoded = embed.call(embed.stub.EncodeQuery, EncodeQueryRequest(text=query), timeout=6)
        except Unavailable as error:
            self.warnings.append(f"Searched by keyword only. {error}")
        else:
            self.model, self.vector = encoded.model, np.frombuffer(encoded.vector, np.float32)

    def gather(self, depth: int) -> Evidence:
        """The best `depth` passages for each term and for the meaning."""
        evidence = Evidence()
        self._match_terms(evidence, depth)
        self._match_meaning(evidence, depth)
        found = {*evidence.cosines, *(key for hits in evidence.terms for key in hits.keys)}
        with self.catalog.reading() as connection:
            evidence.passage_count = connection.execute(
                _PASSAGE_COUNT, {"project_ids": self.project_ids}
            ).scalar_one()
            for batch in batches(found):
                for key, position, words in connection.execute(_PLACES, {"keys": batch}).all():
                    evidence.places[key] = Place(position, words)
            # A hit that the catalog no longer has means that its note has just changed.
            changed = {file_of(key) for key in found - evidence.places.keys()}
            if direct := [*self.unindexed, *sorted(changed)[:100]]:
                self._score_directly(connection, evidence, direct)
        return evidence

    def _match_terms(self, evidence: Evidence, depth: int) -> None:
        if not self.terms:
            return
        # Each term's best passages may not include those that hold every term, so ask for them too.
        queries = [[term] for term in self.terms] + ([list(self.terms)] if len(self.terms) > 1 else [])
        try:
            matches = self.indexes.lexical.match(self.within, queries, depth)
        except Unavailable as error:
            self.warnings.append(f"Searched by meaning only. {error}")
            self.terms = ()
            return
        evidence.terms = [
            TermHits({*each.keys, *matches[-1].keys}, each.total) for each in matches[: len(self.terms)]
        ]
        evidence.has_more |= any(each.total > len(each.keys) for each in matches)

    def _match_meaning(self, evidence: Evidence, depth: int) -> None:
        if self.vector is None:
            return
        try:
            nearest = self.indexes.vectors(self.model, len(self.vector)).nearest(
                self.within, self.vector, depth
            )
        except Unavailable as error:
            self.warnings.append(f"Searched by keyword only. {error}")
            self.vector = None
            return
        evidence.cosines = {key: cosine for key, cosine in nearest.items() if cosine > _UNRELATED}
        evidence.has_more |= len(evidence.cosines) == depth

    def _score_directly(self, connection: Connection, evidence: Evidence, file_ids: Sequence[str]) -> None:
        for key, position, words, text in connection.execute(_OF_FILES, {"file_ids": file_ids}):
            evidence.places[key] = Place(position, words)
            tokens = set(tokenize(text)) if self.terms else set()
            for term, hits in zip(self.terms, evidence.terms, strict=True):
                if holds(tokens, term):
                    hits.keys.add(key)
        if self.vector is not None:
            for key, data in connection.execute(
                VECTORS_OF_FILES, {"file_ids": file_ids, "model": self.model}
            ):
                if (cosine := float(np.frombuffer(data, np.float32) @ self.vector)) > _UNRELATED:
                    evidence.cosines[key] = cosine
