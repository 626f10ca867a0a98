"""How much each signal counts. docs/search.md says what they were fitted on."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from scrubjay.search.neighbours import Layout
from scrubjay.search.question import Floats
from scrubjay.search.reranking import RERANK_WEIGHT
from scrubjay.search.second_stage import Signals

_PASSAGE = {
    "nearby_tokens": 0.92,
    "tokens": 0.08,
    "nearby_words": 0.05,
    "overview_tokens": 0.3,
    "note_tokens": 0.2,
    "note_cosine": 0.3,
    "linked_words": 0.85,
    "date": 0.26,
    "exact_title": 0.5,
    "opens_note": 0.04,
    "asks": -0.04,
    "follows_question": 0.03,
    "leads_with_word": 0.04,
    "tells_when": 0.1,
}
# In choosing a note, its subject as a whole counts for more, and the shape of a passage for nothing.
_NOTE = {
    "nearby_tokens": 1.0,
    "overview_tokens": 0.8,
    "note_cosine": 0.38,
    "side_by_side": 0.2,
    "linked_words": 0.65,
    "date": 0.28,
    "exact_title": 0.5,
}
# By keyword, or with an encoder that gives no token vectors: the first stage, now on the text itself.
_WITHOUT_TOKENS = {
    "nearby_words": 0.85,
    "exact_words": 0.15,
    "side_by_side": 0.15,
    "note_words": 0.6,
    "dense": 2.0,
    "linked_words": 0.8,
    "date": 0.5,
    "exact_title": 1.0,
    "opens_note": 0.1,
    "asks": -0.1,
    "follows_question": 0.09,
    "leads_with_word": 0.1,
    "tells_when": 0.22,
}
# Set by hand, to settle near ties and no more. Only `outdated` can outweigh a better match.
STANDING = {"outdated": -0.15, "trust": 0.03, "source": 0.01, "confirmed": 0.015}


def scores_of(signals: Signals, layout: Layout, whole_notes: bool) -> Floats:
    scores = _relevance(signals, layout, whole_notes)
    return scores + _weighted(signals, STANDING) if "outdated" in signals else scores


def parts_of(signals: Mapping[str, float], whole_notes: bool) -> dict[str, float]:
    """What each of a passage's signals adds. A note's score may also owe something to its other passages."""
    relevance = _WITHOUT_TOKENS if "tokens" not in signals else _NOTE if whole_notes else _PASSAGE
    weights = relevance | STANDING | {"reranker": RERANK_WEIGHT}
    return {name: weight * signals[name] for name, weight in weights.items() if signals.get(name)}


def _relevance(signals: Signals, layout: Layout, whole_notes: bool) -> Floats:
    """For whole notes, each note's best passage gets the note's score, and the others less."""
    if "tokens" not in signals:
        return _weighted(signals, _WITHOUT_TOKENS)
    passage = _weighted(signals, _PASSAGE)
    if not whole_notes:
        return passage
    note, best_passage = (layout.by_note(each, np.maximum) for each in (_weighted(signals, _NOTE), passage))
    return np.asarray((note - best_passage)[layout.note] + passage, np.float32)


def _weighted(signals: Signals, weights: Mapping[str, float]) -> Floats:
    parts = [weight * signals[name] for name, weight in weights.items() if name in signals]
    return np.asarray(np.sum(parts, axis=0), np.float32)
