"""Ranks passages for a question, a batch at a time. A later batch only ever follows, so pages are stable."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from scrubjay.catalog.values import batches
from scrubjay.notes.names import name_key
from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.runtime.errors import Unavailable
from scrubjay.search import note_facts
from scrubjay.search.asking import Asking
from scrubjay.search.candidates import Candidate, load_candidates, load_whole_notes
from scrubjay.search.entries import file_of
from scrubjay.search.first_stage import Evidence, Place, shortlist
from scrubjay.search.neighbours import Layout
from scrubjay.search.query import Query
from scrubjay.search.reranking import RERANK_WEIGHT, RERANKED, reranker_logits
from scrubjay.search.second_stage import NoteFacts, Signals, signals_of
from scrubjay.search.succession import Succession, lift, successor_passages
from scrubjay.search.weights import scores_of

# How many passages each index gives for each word, looking deeper as pages go on.
_DEPTHS = (120, 1000, 10_000)
_BATCH = 50
# By keyword the second stage reorders less.
_KEYWORD_BATCH = 32
# So that one batch holds enough notes for a page.
_OF_EACH_NOTE = 5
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
    # Those of the superseded passage whose place it was given.
    inherited: Mapping[str, float] | None = None


# Whether a passage may be a result, by its file id and its first and last line.
Admits = Callable[[str, int, int], bool]


class Ranking:
    def __init__(
        self,
        asking: Asking,
        query: Query,
        request: pb.SearchRequest,
        admits: Admits,
        succession: Succession,
        rerank: bool,
    ) -> None:
        self._succession = succession
        self._asking, self._request, self._admits, self._rerank = asking, request, admits, rerank
        self._retrieval, self._trail = asking.retrieval, asking.trail
        self._connection = asking.retrieval.connection
        self._whole_notes = request.items == "notes" or request.HasField("lines")
        self._done: set[str] = set()
        self.question, self._hits, self._nearest = asking.ask(query, _DEPTHS[0])
        named = note_facts.named_notes(self._connection, asking.area, self.question.text)
        self._notes = NoteFacts(
            dates=note_facts.date_agreement(self._connection, asking.area, self.question.text),
            exact_titles=frozenset(named.get(name_key(self.question.text.strip('"')), ())),
            linked_words=note_facts.linked_words(self._connection, asking.area, self.question, named),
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
            keys_in_turn = _few_of_each_note(ranked) if self._whole_notes else ranked
            places = map(evidence.places.__getitem__, keys_in_turn)
            waiting = (place.key for place in places if self._is_open(place))
            for keys in batches(waiting, _BATCH if self.question.meaning else _KEYWORD_BATCH):
                for found in self._examine(keys, ranked):
                    yield found if found.score <= ceiling else replace(found, score=ceiling)
                    ceiling = min(ceiling, found.score)
            if not evidence.has_more:
                return

    def item(self, key: str) -> str:
        """What is listed only once: the passage, or its note."""
        return file_of(key) if self._whole_notes else key

    def _is_open(self, passage: Place | Candidate) -> bool:
        is_new = self.item(passage.key) not in self._done
        return is_new and self._admits(file_of(passage.key), passage.start_line, passage.end_line)

    def _evidence(self, depth: int) -> Evidence:
        question, notes = self.question, self._notes
        hits = self._hits if depth == _DEPTHS[0] else self._asking.match_words(tuple(question.words), depth)
        nearest = self._nearest if depth == _DEPTHS[0] else self._asking.nearest(question, depth)
        evidence = Evidence(hits.hits, dict(nearest), has_more=hits.has_more)
        # Neither index can know that these notes are meant.
        untouched = notes.exact_titles - {file_of(key) for each in hits.hits for key in each}
        meant = [*untouched, *(file_id for file_id, agrees in notes.dates.items() if agrees == 1)]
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

    def _load(
        self, keys: Sequence[str], ranked: Collection[str]
    ) -> tuple[list[Candidate], dict[str, str], list[str]]:
        """With what superseded any of them, which may share no word with the query."""
        model = self.question.meaning.model if self.question.meaning else ""
        candidates = load_candidates(self._connection, keys, model)
        following = self._succession.chains([each.key for each in candidates])
        if heirs := successor_passages(self._connection, following, ranked, self._asking.area):
            candidates = load_candidates(self._connection, [*keys, *heirs], model)
            following = self._succession.chains([each.key for each in candidates])
        if model:
            self._notes.vectors, self._notes.overviews = load_whole_notes(
                self._connection, {file_of(each.key) for each in candidates}, model
            )
        return candidates, following, heirs

    def _examine(self, keys: Sequence[str], ranked: Collection[str]) -> Iterator[Found]:
        meaning = self.question.meaning
        candidates, following, heirs = self._load(keys, ranked)
        if not candidates:
            return
        loaded = [each.key for each in candidates]
        layout = Layout(loaded, [each.position for each in candidates])
        signals = signals_of(self.question, candidates, layout, self._notes, self._nearest)
        signals |= self._succession.signals(loaded)
        scores = scores_of(signals, layout, self._whole_notes)
        heir_of = lift(scores, loaded, following, signals)
        # By keyword, or under a bound on similarity, a successor has to match by itself.
        vouched = [*keys, *heirs] if meaning and not self._request.HasField("min_similarity") else keys
        rows = self._eligible(candidates, np.argsort(-scores, kind="stable").tolist(), signals, vouched)
        self._trail.passed(
            "second stage", len(rows), {candidates[row].key: float(scores[row]) for row in rows}
        )
        if self._rerank and meaning and (best := rows[:RERANKED]):
            self._rerank = False
            try:
                signals["reranker"] = reranker_logits(
                    self._retrieval.indexes.embed, self.question.text, candidates, best
                )
            except Unavailable as error:
                self._asking.warnings.append(f"Not reranked. {error}")
                self._trail.missing.add("reranker")
            else:
                scores = scores + RERANK_WEIGHT * signals["reranker"]
                heir_of |= lift(scores, loaded, following, signals)
                rows[:RERANKED] = best = sorted(best, key=lambda row: -scores[row])
                self._trail.passed(
                    "reranker", len(best), {candidates[row].key: float(scores[row]) for row in best}
                )
        for row in rows:
            each, inherited = candidates[row], _row(signals, heir_of[row]) if row in heir_of else None
            yield Found(
                each.key, each.start_line, each.end_line, float(scores[row]), _row(signals, row), inherited
            )

    def _eligible(
        self,
        candidates: Sequence[Candidate],
        order: Sequence[int],
        signals: Signals,
        shortlisted: Sequence[str],
    ) -> list[int]:
        """The rows that are results: one for each item that has not been given yet."""
        rows = []
        for row in order:
            each = candidates[row]
            if self._is_open(each) and self._matches(each, signals, row, shortlisted):
                self._done.add(self.item(each.key))
                rows.append(row)
        return rows

    def _matches(self, candidate: Candidate, signals: Signals, row: int, shortlisted: Sequence[str]) -> bool:
        """A neighbour that was loaded for its context is a result only if it matches by itself."""
        if self._request.strict:
            return all(word.needle in candidate.haystack for word in self.question.words)
        if candidate.key in shortlisted:
            return True
        if "cosine" in signals and candidate.vector and signals["cosine"][row] >= self._floor():
            return True
        return bool(signals["words"][row]) and (self._request.mode != "semantic" or "cosine" not in signals)


def _row(signals: Signals, row: int) -> dict[str, float]:
    return {name: values.item(row) for name, values in signals.items()}


def _few_of_each_note(keys: Iterable[str]) -> Iterator[str]:
    """The others follow at the end, in case none of a note's first few is a result."""
    counts, others = Counter[str](), []
    for key in keys:
        counts[note := file_of(key)] += 1
        if counts[note] <= _OF_EACH_NOTE:
            yield key
        else:
            others.append(key)
    yield from others
