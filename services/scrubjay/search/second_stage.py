"""The second stage of ranking: named signals over the candidates' text and tokens, and their weights."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from scrubjay.search import cues
from scrubjay.search.candidates import Candidate
from scrubjay.search.first_stage import WORD_DISCOUNTS, dense
from scrubjay.search.late_interaction import best_matches
from scrubjay.search.neighbours import Layout
from scrubjay.search.question import Floats, Meaning, Question

Signals = dict[str, Floats]

_TOKEN_DISCOUNTS = {-1: 0.85, 1: 0.7, -2: 0.8, 2: 0.7}


@dataclass
class NoteFacts:
    """What is known of whole notes, by file id."""

    dates: Mapping[str, float] = field(default_factory=dict)
    exact_titles: frozenset[str] = frozenset()
    words: Mapping[str, float] = field(default_factory=dict)
    vectors: Mapping[str, Floats] = field(default_factory=dict)
    overviews: Mapping[str, bytes] = field(default_factory=dict)
    # For each word of the query, whether it is in the title of a note that this one is linked with.
    linked_words: Mapping[str, Floats] = field(default_factory=dict)


def signals_of(
    question: Question,
    candidates: Sequence[Candidate],
    layout: Layout,
    notes: NoteFacts,
    nearest: Mapping[str, float],
) -> Signals:
    words, shares = question.words, question.shares
    found = [[word.needle in each.haystack for word in words] for each in candidates]
    held = _floats(found).reshape(len(candidates), len(words))
    exactly = [
        [is_held and word.is_exactly_in(each.haystack) for word, is_held in zip(words, row, strict=True)]
        for each, row in zip(candidates, found, strict=True)
    ]
    nearby = layout.near(held, WORD_DISCOUNTS)
    no_links = np.zeros(len(words), np.float32)
    linked = _floats([notes.linked_words.get(file_id, no_links) for file_id in layout.file_ids])[layout.note]
    follows_question = layout.beside(_floats(["?" in each.plain for each in candidates]), -1)
    asks_when = cues.asks_when(question.text)

    def of_note(values: Mapping[str, float]) -> Floats:
        return _floats([values.get(file_id, 0) for file_id in layout.file_ids])[layout.note]

    signals: Signals = {
        "words": held @ shares,
        "exact_words": _floats(exactly).reshape(held.shape) @ shares,
        "nearby_words": nearby @ shares,
        "linked_words": np.maximum(linked - nearby, 0) @ shares * (held @ shares > 0),
        "side_by_side": _floats(
            [
                cues.side_by_side(each.haystack, question, row)
                for each, row in zip(candidates, found, strict=True)
            ]
        ),
        "note_words": of_note(notes.words),
        "exact_title": of_note(dict.fromkeys(notes.exact_titles, 1)),
        "date": of_note(notes.dates),
        "opens_note": _floats([each.position == 0 for each in candidates]),
        "asks": _floats([each.plain.endswith("?") for each in candidates]),
        "follows_question": follows_question,
        "leads_with_word": _floats([cues.leads_with(each.plain, words) for each in candidates]),
        "tells_when": _floats([asks_when and cues.tells_when(each.haystack) for each in candidates]),
    }
    if meaning := question.meaning:
        cosines = _floats(
            [
                np.frombuffer(each.vector, np.float32) @ meaning.vector if each.vector else 0
                for each in candidates
            ]
        )
        # A note that was written a moment ago has no vector of its own yet.
        stand_ins = layout.by_note(cosines, np.maximum)
        of_notes = [
            notes.vectors[file_id] @ meaning.vector if file_id in notes.vectors else stand_in or cosines.max()
            for file_id, stand_in in zip(layout.file_ids, stand_ins, strict=True)
        ]
        signals |= {
            "cosine": cosines,
            "dense": dense(cosines, nearest),
            "note_cosine": _floats(of_notes)[layout.note],
        }
        signals |= _token_signals(
            question, meaning, candidates, layout, held, follows_question, notes.overviews
        )
    return signals


def _token_signals(
    question: Question,
    meaning: Meaning,
    candidates: Sequence[Candidate],
    layout: Layout,
    held: Floats,
    follows_question: Floats,
    overviews: Mapping[str, bytes],
) -> Signals:
    if meaning.tokens is None or meaning.token_weights is None:
        return {}
    # A stop word's index is -1, which picks the column added here.
    by_token = np.pad(held, ((0, 0), (0, 1)), constant_values=0.5)[:, meaning.token_words]
    # To an encoder, 2025 is much like 2026.
    numbers = np.array([*(word.text.isdigit() for word in question.words), False])[meaning.token_words]
    own = best_matches(meaning.tokens, [each.token_bits for each in candidates], by_token, numbers)
    # A reply stands for the whole of the question before it.
    nearby = np.maximum(
        layout.near(own, _TOKEN_DISCOUNTS), layout.beside(own, -1) * follows_question[:, None]
    )
    bits = [overviews.get(file_id) for file_id in layout.file_ids]
    overview = best_matches(
        meaning.tokens, bits, np.zeros((len(bits), len(meaning.tokens)), np.float32), numbers
    )
    return {
        # What the passage leaves unsaid because its note has said it at the top.
        "overview_tokens": np.maximum(overview[layout.note] - nearby, 0) @ meaning.token_weights,
        "tokens": own @ meaning.token_weights,
        "nearby_tokens": nearby @ meaning.token_weights,
        "note_tokens": (layout.by_note(own, np.maximum) @ meaning.token_weights)[layout.note],
    }


def _floats(values: object) -> Floats:
    return np.asarray(values, np.float32)
