"""Turns a query into a question: looks its words up, forgives typos, and has embed encode it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
import regex

from scrubjay.rpc.v1.embed_pb2 import EncodeQueryRequest, EncodeQueryResponse
from scrubjay.runtime.errors import Unavailable
from scrubjay.search.note_facts import passage_count
from scrubjay.search.query import Query
from scrubjay.search.question import Meaning, Question, idf, meaning_of
from scrubjay.search.retrieval import Retrieval, WordHits
from scrubjay.search.selection import Area
from scrubjay.search.trail import Trail
from scrubjay.search.typos import near_words
from scrubjay.search.words import Word, plain_words

_ENCODE_SECONDS = 6
_MOST_TYPOS = 4

Encoding = Callable[[], EncodeQueryResponse]


@dataclass
class Asking:
    """When one way of searching is down the other answers, and `warnings` says so."""

    retrieval: Retrieval
    area: Area
    trail: Trail
    warnings: list[str]
    by_meaning: bool
    strict: bool
    outages: dict[str, str] = field(default_factory=dict)

    def ask(self, query: Query, depth: int) -> tuple[Question, WordHits, dict[str, float]]:
        question, hits = self._question(query, depth)
        if not (self.strict or query.has_operators):
            corrected = self._corrected(query, question)
            if corrected != query:
                question, hits = self._question(corrected, depth)
        nearest = self.nearest(question, depth)
        if len(self.outages) > 1:
            raise Unavailable(" ".join(self.outages.values()))
        return replace(question, meaning=None) if "meaning" in self.outages else question, hits, nearest

    def match_words(self, words: tuple[Word, ...], depth: int) -> WordHits:
        if "keyword" not in self.outages:
            try:
                hits = self.retrieval.match_words(words, depth, only_all=self.strict)
            except Unavailable as error:
                self._lost("keyword", "meaning", error)
            else:
                self.trail.passed(
                    "keyword index",
                    len({key for each in hits.hits for key in each}),
                    dict(zip((word.text for word in words), hits.counts, strict=True)),
                )
                return hits
        return WordHits([{} for _ in words], [1] * len(words))

    def nearest(self, question: Question, depth: int) -> dict[str, float]:
        if question.meaning is None or "meaning" in self.outages:
            return {}
        try:
            nearest = self.retrieval.nearest(question.meaning, depth)
        except Unavailable as error:
            self._lost("meaning", "keyword", error)
            return {}
        self.trail.passed("vector index", len(nearest), nearest)
        return nearest

    def _question(self, query: Query, depth: int) -> tuple[Question, WordHits]:
        # Embed works on the text while the keyword index is asked.
        encoding = self._encode(query.text) if self.by_meaning else None
        hits = self.match_words(query.words, depth)
        total = passage_count(self.retrieval.connection, self.area)
        weights = np.array([idf(count, max(total, *hits.counts)) for count in hits.counts], np.float32)
        question = Question(query.text, query.words, weights, hits.counts, None)
        return replace(question, meaning=self._meaning(question, encoding)), hits

    def _encode(self, text: str) -> Encoding | None:
        embed, request = self.retrieval.indexes.embed, EncodeQueryRequest(text=text)
        if "meaning" in self.outages:
            return None
        return embed.begin(embed.stub.EncodeQuery, request, _ENCODE_SECONDS)

    def _meaning(self, question: Question, encoding: Encoding | None) -> Meaning | None:
        if encoding is None and "keyword" in self.outages:
            encoding = self._encode(question.text)
        if encoding is None:
            return None
        try:
            encoded = encoding()
        except Unavailable as error:
            self._lost("meaning", "keyword", error)
            return None
        self.trail.passed("encode", len(encoded.token_ends))
        return meaning_of(encoded, question.text, question.words, question.idf)

    def _corrected(self, query: Query, question: Question) -> Query:
        unknown = [
            index
            for index, count in enumerate(question.counts)
            if not count and _may_be_typo(question, index)
        ]
        for index in unknown[:_MOST_TYPOS]:
            typed = query.words[index].text
            options = near_words(self.retrieval.connection, self.area.project_ids, typed)
            if not options or self.retrieval.files_holding(query.words[index]):
                continue
            count, meant = max(zip(self.retrieval.live_counts(options), options, strict=True))
            if count:
                self.warnings.append(f"Nothing has {typed!r}, so {meant!r} was searched for.")
                words = (*query.words[:index], plain_words(meant)[0], *query.words[index + 1 :])
                text = regex.sub(rf"(?i)\b{regex.escape(typed)}\b", meant, query.text)
                query = replace(query, text=text, words=words)
        if unknown:
            self.trail.passed("typos", len(unknown))
        return query

    def _lost(self, way: str, other: str, error: Unavailable) -> None:
        self.outages[way] = str(error)
        self.trail.missing.add(way)
        self.warnings.append(f"Searched by {other} only. {error}")


def _may_be_typo(question: Question, index: int) -> bool:
    """A word that the encoder has as one token is a real word, which the notes just do not use."""
    tokens = question.meaning.token_words if question.meaning else None
    return bool(question.words[index].forms) and (tokens is None or int((tokens == index).sum()) != 1)
