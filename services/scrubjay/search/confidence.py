"""Whether the best result answers the question. docs/search.md says how often each label is right."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from scrubjay.search.question import Question
from scrubjay.search.ranking import Found

_MOST_OF_THE_QUESTION = 0.75
_ON_TOPIC = 0.61
_SOME_OF_THE_WORDS = 0.35
_ALIKE = 0.3


def confidence(question: Question, found: Found, on_topic: float = _ON_TOPIC) -> str:
    """What has superseded an answer is an answer too."""
    of_text = [signals for signals in (found.signals, found.inherited) if signals and "words" in signals]
    labels = [_label(question, signals, on_topic) for signals in of_text]
    # How well an image's likeness tells that it answers has not been measured.
    labels += ["low"] if "image" in found.signals else []
    return min(labels, key=["high", "low", "none"].index)


def _label(question: Question, signals: Mapping[str, float], on_topic: float) -> str:
    """No score tells one system's setting from another's. That takes the words occurring together."""
    known = float(question.shares @ (np.array(question.counts) > 0))
    # A word that the notes use elsewhere, but not here, may be the very thing that was asked about.
    if signals["words"] >= max(known - 1e-4, _MOST_OF_THE_QUESTION):
        return "high"
    if "tokens" in signals:
        likeness = signals["nearby_tokens"] + signals["overview_tokens"] + 0.6 * signals["note_cosine"]
        is_on_topic = likeness >= on_topic
    else:
        is_on_topic = signals["nearby_words"] >= _SOME_OF_THE_WORDS or signals.get("cosine", 0) >= _ALIKE
    return "low" if is_on_topic or signals["date"] == 1 or signals["exact_title"] else "none"
