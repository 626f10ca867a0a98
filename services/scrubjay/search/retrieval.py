"""Asks both indexes about a query, and checks what they say against the catalog."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sqlalchemy import Connection, Select, select

from scrubjay.catalog.lists import is_among
from scrubjay.catalog.tables import files, passages
from scrubjay.catalog.values import batches
from scrubjay.runtime.errors import Unavailable
from scrubjay.search.entries import Within, file_of
from scrubjay.search.first_stage import Evidence, Place
from scrubjay.search.indexes import Indexes
from scrubjay.search.indexing import VECTORS_OF_FILES
from scrubjay.search.question import Meaning
from scrubjay.search.selection import Area
from scrubjay.search.tokens import Term, haystack
from scrubjay.search.words import Word

# A passage that only starts like a word, as `table` does like `tabs`, counts for this much of it.
_BY_PREFIX = 0.8
_FEW_WORDS = 3
_SAMPLE = 20
_ALL = 1_000_000

_KEYS = is_among(passages.c.key, "keys")
_LIVE = select(*(passages.c[name] for name in Place._fields)).join(files, files.c.id == passages.c.file_id)
_PLACES = _LIVE.where(_KEYS)
_TEXTS = select(passages.c.key, passages.c.indexed_text).where(_KEYS)
_WITH_TEXT = _LIVE.add_columns(passages.c.indexed_text)
_OF_FILES = _WITH_TEXT.where(is_among(passages.c.file_id, "file_ids"))


@dataclass
class WordHits:
    hits: list[dict[str, float]] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)
    has_more: bool = False


@dataclass(frozen=True)
class Retrieval:
    connection: Connection
    indexes: Indexes
    area: Area
    within: Within
    # Files to read from the catalog because an index may not have them yet.
    direct: Collection[str]

    def match_words(self, words: Sequence[Word], depth: int, only_all: bool = False) -> WordHits:
        """A word's best passages may not include those with every word, so those are asked for too."""
        if not words:
            return WordHits()
        exact = [[Term(word.text)] if word.forms and len(words) <= _FEW_WORDS else None for word in words]
        together = [term for word in words for term in word.terms]
        queries = [*(word.terms for word in words), *filter(None, exact)]
        matches = self.indexes.lexical.match(self.within, queries + [together] * (len(words) > 1), depth)
        with_all = matches[-1] if len(words) > 1 else matches[0]
        as_typed = iter(matches[len(words) :])
        found = WordHits(
            has_more=any(each.total > len(each.keys) for each in ([with_all] if only_all else matches))
        )
        for word, each, asked_exactly in zip(words, matches, exact, strict=False):
            hits = dict.fromkeys(
                [*with_all.keys, *([] if only_all else each.keys)], _BY_PREFIX if asked_exactly else 1.0
            )
            hits |= dict.fromkeys(next(as_typed).keys if asked_exactly and not only_all else [], 1.0)
            found.hits.append({key: hits[key] for key in self._verified(word, hits)})
            found.counts.append(
                len(found.hits[-1]) if word.is_phrase and each.total <= depth and not only_all else each.total
            )
        return found

    def live_counts(self, tokens: Sequence[str]) -> list[int]:
        """About how many passages hold each, and 0 if the index has it only from text that is gone."""
        matches = self.indexes.lexical.match(self.within, [[Term(token)] for token in tokens], _SAMPLE)
        keys = [key for each in matches for key in each.keys]
        live = set(self.connection.scalars(self._in_folder(_PLACES), {"keys": keys}))
        return [0 if live.isdisjoint(each.keys) else each.total for each in matches]

    def nearest(self, meaning: Meaning, depth: int) -> dict[str, float]:
        return self.indexes.vectors(meaning.model, len(meaning.vector)).nearest(
            self.within, meaning.vector, depth
        )

    def files_holding(self, word: Word) -> frozenset[str]:
        """Exactly: `NOT broad` must not drop a note for its `broadcast`."""
        queries = [[Term(form)] for form in word.forms] or [list(word.terms)]
        try:
            matches = self.indexes.lexical.match(self.within, queries, _ALL)
        except Unavailable:
            # Slow, but a condition can be neither dropped nor judged by meaning.
            return self._scan(word, _WITH_TEXT.where(self.area.clause()))
        keys = {key for each in matches for key in each.keys}
        indexed = frozenset(map(file_of, self._verified(word, keys))).difference(self.direct)
        if not self.direct:
            return indexed
        return indexed | self._scan(
            word, self._in_folder(_WITH_TEXT).where(passages.c.file_id.in_(self.direct))
        )

    def check(
        self, evidence: Evidence, words: Sequence[Word], meaning: Meaning | None, also: Collection[str]
    ) -> None:
        """Drop what the catalog no longer has, and add what the indexes do not have yet."""
        found = {*evidence.cosines, *(key for hits in evidence.hits for key in hits)}
        rows = self.connection.execute(self._in_folder(_PLACES), {"keys": found}).all()
        evidence.places |= {place.key: place for place in map(Place._make, rows)}
        # A hit that is gone means that its note has just changed.
        changed = sorted({file_of(key) for key in found - evidence.places.keys()})[:100]
        if file_ids := [*{*self.direct, *also, *changed}]:
            self._score_directly(evidence, file_ids, words, meaning)

    def _in_folder(self, statement: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
        """An index knows where a note was. Only the catalog knows where it is."""
        return statement.where(self.area.check()) if self.area.covered.folders else statement

    def _scan(self, word: Word, statement: Select[*tuple[Any, ...]]) -> frozenset[str]:
        rows = self.connection.execute(statement)
        return frozenset(file_of(row.key) for row in rows if word.is_exactly_in(haystack(row.indexed_text)))

    def _verified(self, word: Word, keys: Collection[str]) -> Collection[str]:
        """An index knows which tokens a passage has, but not their order."""
        if not word.is_phrase:
            return keys
        rows = (row for batch in batches(keys) for row in self.connection.execute(_TEXTS, {"keys": batch}))
        return [key for key, text in rows if word.needle in haystack(text)]

    def _score_directly(
        self,
        evidence: Evidence,
        file_ids: Sequence[str],
        words: Sequence[Word],
        meaning: Meaning | None,
    ) -> None:
        connection = self.connection
        for key, *place, text in connection.execute(self._in_folder(_OF_FILES), {"file_ids": file_ids}).all():
            evidence.places[key] = Place(key, *place)
            tokens = haystack(text)
            for word, hits in zip(words, evidence.hits, strict=True):
                if word.needle in tokens:
                    hits.setdefault(key, 1.0 if word.is_exactly_in(tokens) else _BY_PREFIX)
        if meaning:
            for key, data in connection.execute(
                VECTORS_OF_FILES, {"file_ids": file_ids, "model": meaning.model}
            ).all():
                evidence.cosines[key] = float(np.frombuffer(data, np.float32) @ meaning.vector)
