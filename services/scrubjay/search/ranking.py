"""Ranks passages for a question, a batch at a time. A later batch only ever follows, so pages are stable."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from scrubjay.catalog.values import batches
from scrubjay.notes.names import name_key
from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.rpc.v1.embed_pb2 import RerankRequest
from scrubjay.runtime.errors import Unavailable
from scrubjay.search import note_facts
from scrubjay.search.asking import Asking
from scrubjay.search.candidates import Candidate, load_candidates, load_whole_notes
from scrubjay.search.entries import file_of
from scrubjay.search.first_stage import Evidence, shortlist
from scrubjay.search.query import Query
from scrubjay.search.question import Floats
from scrubjay.search.second_stage import NoteFacts, signals_of
from scrubjay.search.weights import scores_of

# How many passages each index gives for each word, looking deeper as pages go on.
_DEPTHS = (120, 1000, 10_000)
_BATCH = 50
_RERANKED = 20
_RERANK_WEIGHT = 0.02
_FEW_NOTES = 8
# Below this cosine a passage is no more like the query than any other text is.
_UNRELATED = 0.15


@dataclass(frozen=True)
class Found:
    key: str
    start_line: int
    end_line: int
    score: float = 0.0
    signals: Mapping[str, float] = field(default_factory=dict)


# Whether a passage may be a result, by its file id and its first and last line.
Admits = Callable[[str, int, int], bool]


class Ranking:
    def __init__(
        self, asking: Asking, query: Query, request: pb.SearchRequest, admits: Admits, rerank: bool
    ) -> None:
        self._asking, self._request, self._admits, self._rerank = asking, request, admits, rerank
        self._retrieval, self._trail = asking.retrieval, asking.trail
        self._whole_notes = request.items == "notes" or request.HasField("lines")
        self._done: set[str] = set()
        self.question, self._hits, self._nearest = asking.ask(query, _DEPTHS[0])
        with self._retrieval.catalog.reading() as connection:
            named = note_facts.named_notes(connection, asking.area, self.question.text)
            self._notes = NoteFacts(
                dates=note_facts.date_agreement(connection, asking.area, self.question.text),
                exact_titles=frozenset(named.get(name_key(self.question.text.strip('"')), ())),
                linked_words=note_facts.linked_words(connection, self.question, named),
            )
        self._trail.passed(
            "titles, dates and links",
            len({*self._notes.dates, *self._notes.exact_titles, *self._notes.linked_words}),
        )

    def __iter__(self) -> Iterator[Found]:
        ceiling = float("inf")
        for depth in _DEPTHS:
            evidence = self._evidence(depth)
            ranked = self._shortlist(evidence)
            waiting = (key for key in ranked if self._is_open(key, *evidence.places[key][2:]))
            for keys in batches(waiting, _BATCH):
                for found in self._examine(keys):
                    if self._item(found.key) not in self._done:
                        self._done.add(self._item(found.key))
                        ceiling = min(ceiling, found.score)
                        yield Found(found.key, found.start_line, found.end_line, ceiling, found.signals)
            if not evidence.has_more:
                return

    def _item(self, key: str) -> str:
        return file_of(key) if self._whole_notes else key

    def _is_open(self, key: str, start_line: int, end_line: int) -> bool:
        return self._item(key) not in self._done and self._admits(file_of(key), start_line, end_line)

    def _evidence(self, depth: int) -> Evidence:
        question, notes = self.question, self._notes
        hits = self._hits if depth == _DEPTHS[0] else self._asking.match_words(tuple(question.words), depth)
        nearest = self._nearest if depth == _DEPTHS[0] else self._asking.nearest(question, depth)
        evidence = Evidence(hits.hits, dict(nearest), has_more=hits.has_more)
        # Neither index can know that these notes are meant.
        meant = [*notes.exact_titles, *(file_id for file_id, agrees in notes.dates.items() if agrees == 1)]
        self._retrieval.check(
            evidence, question.words, question.meaning, meant if len(meant) <= _FEW_NOTES else []
        )
        floor = self._floor()
        evidence.has_more |= (
            not self._request.strict and len(nearest) == depth and min(nearest.values()) > floor
        )
        evidence.cosines = {key: cosine for key, cosine in evidence.cosines.items() if cosine >= floor}
        if self._request.mode == "semantic" and question.meaning:
            evidence.hits = [
                {key: held for key, held in hits.items() if key in evidence.cosines} for hits in evidence.hits
            ]
        return evidence

    def _floor(self) -> float:
        if self._request.HasField("min_similarity"):
            return self._request.min_similarity
        return _UNRELATED if self._retrieval.within.file_ids is None else -1

    def _shortlist(self, evidence: Evidence) -> dict[str, float]:
        notes, shares = self._notes, self.question.shares
        bonus = {file_id: 0.5 * float(words @ shares) for file_id, words in notes.linked_words.items()}
        bonus |= {file_id: 0.5 * min(1, 2 * agrees) for file_id, agrees in notes.dates.items()}
        ranked, notes.words = shortlist(evidence, shares, bonus | dict.fromkeys(notes.exact_titles, 1))
        self._trail.passed("first stage", len(ranked), ranked)
        return ranked

    def _examine(self, keys: Sequence[str]) -> Iterator[Found]:
        meaning = self.question.meaning
        with self._retrieval.catalog.reading() as connection:
            candidates = load_candidates(connection, keys, meaning.model if meaning else "")
            if meaning:
                self._notes.vectors, self._notes.overviews = load_whole_notes(
                    connection, set(map(file_of, keys)), meaning.model
                )
        if not candidates:
            return
        signals = signals_of(self.question, candidates, self._notes, self._nearest)
        scores = scores_of(signals, self._whole_notes)
        rows = [
            row
            for row in np.argsort(-scores, kind="stable")
            if self._qualifies(candidates[row], signals, row, keys)
        ]
        self._trail.passed(
            "second stage", len(rows), {candidates[row].key: float(scores[row]) for row in rows[:5]}
        )
        if self._rerank and meaning:
            self._rerank = False
            signals["reranker"] = self._reranked(candidates, rows[:_RERANKED])
            scores = scores + _RERANK_WEIGHT * signals["reranker"]
            rows[:_RERANKED] = sorted(rows[:_RERANKED], key=lambda row: -scores[row])
            self._trail.passed(
                "reranker",
                len(rows[:_RERANKED]),
                {candidates[row].key: float(scores[row]) for row in rows[:5]},
            )
        for row in rows:
            each = candidates[row]
            if self._item(each.key) not in self._done:
                yield Found(
                    each.key,
                    each.start_line,
                    each.end_line,
                    float(scores[row]),
                    {name: float(values[row]) for name, values in signals.items()},
                )

    def _qualifies(
        self, candidate: Candidate, signals: Mapping[str, Floats], row: int, keys: Sequence[str]
    ) -> bool:
        """A neighbour that was loaded for its context is a result only if it matches by itself."""
        if not self._admits(file_of(candidate.key), candidate.start_line, candidate.end_line):
            return False
        if self._request.strict:
            return all(word.needle in candidate.haystack for word in self.question.words)
        by_meaning = (
            "cosine" in signals and candidate.vector is not None and signals["cosine"][row] >= self._floor()
        )
        by_keyword = signals["words"][row] > 0 and (
            self._request.mode != "semantic" or "cosine" not in signals
        )
        return bool(candidate.key in keys or by_meaning or by_keyword)

    def _reranked(self, candidates: Sequence[Candidate], rows: Sequence[int]) -> Floats:
        before = {(file_of(each.key), each.position + 1): f"{each.plain} " for each in candidates}
        chosen = [candidates[row] for row in rows]
        texts = [
            each.indexed_text[: each.label_length]
            + before.get((file_of(each.key), each.position), "")
            + each.plain
            for each in chosen
        ]
        logits, embed = np.zeros(len(candidates), np.float32), self._retrieval.indexes.embed
        try:
            logits[rows] = embed.call(
                embed.stub.Rerank, RerankRequest(query=self.question.text, texts=texts)
            ).logits
        except Unavailable as error:
            self._asking.warnings.append(f"Not reranked. {error}")
        return logits
