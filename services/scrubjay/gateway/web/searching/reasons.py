"""Why a hit ranked, in words for people."""

from __future__ import annotations

from typing import NamedTuple

from scrubjay.api.highlighting import HighlightedHit

SIGNALS = {
    "nearby_tokens": "It, or the text beside it, means what you asked",
    "tokens": "The passage itself means what you asked",
    "dense": "The passage is on the topic",
    "overview_tokens": "The note's title, folder or opening fits",
    "note_tokens": "Other passages of the note fit",
    "note_cosine": "The whole note is on the topic",
    "note_words": "The note uses your words often",
    "nearby_words": "Your words are in it, or beside it",
    "exact_words": "Your words are in the form you typed",
    "side_by_side": "Your words are side by side",
    "linked_words": "It is linked with a note that you named",
    "date": "It is from the time that you named",
    "exact_title": "You typed its title or alias",
    "opens_note": "It opens the note",
    "asks": "It is itself a question",
    "follows_question": "It follows a question",
    "leads_with_word": "It starts with a name that you typed",
    "tells_when": "It says when",
    "outdated": "It does not hold now",
    "trust": "How far it is trusted",
    "source": "Who said it",
    "confirmed": "It was said more than once",
    "reranker": "The reranking model's opinion",
}
_REST = "The note's other passages, or what it replaces"
_LEAST_SHOWN = 0.005


class Reason(NamedTuple):
    label: str
    adds: float


def reasons_for(hit: HighlightedHit) -> list[Reason]:
    """The weightiest first. They add up to the score."""
    reasons = [Reason(SIGNALS.get(name, name), adds) for name, adds in hit.score_parts.items()]
    if reasons:
        reasons.append(Reason(_REST, hit.score - sum(hit.score_parts.values())))
    return sorted((each for each in reasons if abs(each.adds) >= _LEAST_SHOWN), key=lambda each: -each.adds)
