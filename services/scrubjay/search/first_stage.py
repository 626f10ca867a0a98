"""The first stage of ranking: cheap scores, from index hits alone, that choose what to look at closely."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from scrubjay.search.neighbours import Layout
from scrubjay.search.question import Floats

WORD_DISCOUNTS = {-1: 0.7, 1: 0.4, -2: 0.5, 2: 0.3}
_DENSE_FLOOR_RANK = 100


class Place(NamedTuple):
    key: str
    position: int
    words: int
    start_line: int
    end_line: int


@dataclass
class Evidence:
    """What the indexes found. Only the passages in `places` still exist."""

    # For each of the query's words, how strongly each passage holds it, by key.
    hits: list[dict[str, float]] = field(default_factory=list)
    cosines: dict[str, float] = field(default_factory=dict)
    places: dict[str, Place] = field(default_factory=dict)
    has_more: bool = False


class Shortlist(NamedTuple):
    # By passage key, best first.
    scores: dict[str, float]
    # By file id: how much of the query the note holds, and how often.
    note_words: dict[str, float]


def shortlist(evidence: Evidence, shares: Floats, note_bonus: Mapping[str, float]) -> Shortlist:
    keys = sorted(
        evidence.places.keys() & {*evidence.cosines, *(key for hits in evidence.hits for key in hits)}
    )
    if not keys:
        return Shortlist({}, {})
    layout = Layout(keys, [evidence.places[key].position for key in keys])
    held = (
        np.array([[hits.get(key, 0) for key in keys] for hits in evidence.hits], np.float32)
        .reshape(-1, len(keys))
        .T
    )
    mentions = layout.by_note(held, np.add)
    note_words = (mentions / (mentions + 1.5)) @ shares
    scores = (
        layout.near(held, WORD_DISCOUNTS) @ shares
        + 2 * dense(np.array([evidence.cosines.get(key, -1) for key in keys], np.float32), evidence.cosines)
        + 0.2 * note_words[layout.note]
        + np.array([note_bonus.get(file_id, 0) for file_id in layout.file_ids])[layout.note]
        + 0.05 * np.log1p([evidence.places[key].words for key in keys])
    )
    order = np.argsort(-scores, kind="stable")
    ranked = {keys[row]: score for row, score in zip(order.tolist(), scores[order].tolist(), strict=True)}
    return Shortlist(ranked, dict(zip(layout.file_ids, note_words.tolist(), strict=True)))


def dense(cosines: Floats, nearest: Mapping[str, float]) -> Floats:
    """How far each cosine stands above the crowd, which makes models with different ranges comparable."""
    best = sorted(nearest.values(), reverse=True)[:_DENSE_FLOOR_RANK]
    floor = best[-1] if len(best) == _DENSE_FLOOR_RANK else 0
    return np.asarray(np.maximum(0, cosines - floor), np.float32)
