"""How much each signal counts. docs/search.md says what they were fitted on."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from scrubjay.search.question import Floats
from scrubjay.search.second_stage import Signals

# To choose a passage, with token vectors.
_PASSAGE = {
    "nearby_tokens": 1.0,
    "note_cosine": 0.35,
    "overview_tokens": 0.7,
    "linked_words": 0.8,
    "date": 0.3,
    "opens_note": 0.05,
    "asks": -0.04,
    "follows_question": 0.035,
    "leads_with_word": 0.045,
    "tells_when": 0.1,
    "exact_title": 0.5,
}
# To choose a note, for which its subject as a whole matters more.
_NOTE = _PASSAGE | {"note_tokens": 0.5}
# With no token vectors: by keyword, or with an encoder that gives none.
_WITHOUT_TOKENS = {"nearby_words": 1.0, "dense": 2.0, "date": 0.5, "length": 0.05, "exact_title": 1.0}


def scores_of(signals: Signals, whole_notes: bool) -> Floats:
    weights: Mapping[str, float] = (
        _WITHOUT_TOKENS if "tokens" not in signals else _NOTE if whole_notes else _PASSAGE
    )
    parts = [weight * signals[name] for name, weight in weights.items() if name in signals]
    return np.asarray(np.sum(parts, axis=0), np.float32)
