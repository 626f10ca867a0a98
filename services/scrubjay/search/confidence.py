"""Whether the best result answers the question."""

from __future__ import annotations

from scrubjay.search.question import Question
from scrubjay.search.ranking import Found


def confidence(question: Question, best: Found) -> str:
    return "high" if best.signals["words"] > 0.99 else "low"
