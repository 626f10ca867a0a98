"""Scores passages from a query's evidence. Pure, and the same on both profiles."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from scrubjay.search.entries import file_of

# How much a term counts for a passage when it stands this many passages away.
_NEIGHBOURS = {0: 1.0, -1: 0.7, 1: 0.4, -2: 0.5, 2: 0.3}


class Place(NamedTuple):
    position: int
    words: int


class TermHits(NamedTuple):
    keys: set[str]
    total: int


@dataclass
class Evidence:
    """What the indexes found. Only the passages in `places` still exist."""

    terms: list[TermHits] = field(default_factory=list)
    cosines: dict[str, float] = field(default_factory=dict)
    places: dict[str, Place] = field(default_factory=dict)
    passage_count: int = 0
    has_more: bool = False


def rank(evidence: Evidence) -> dict[str, float]:
    """Each matching passage's score, best first."""
    matched = {
        *evidence.cosines,
        *(key for hits in evidence.terms for key in hits.keys),
    } & evidence.places.keys()
    covered = coverage(evidence, matched)
    floor = min(evidence.cosines.values(), default=0.0)
    in_note = Counter(map(file_of, matched))
    scores = {
        key: covered[key]
        + 2 * (evidence.cosines.get(key, floor) - floor)
        + 0.05 * math.log1p(evidence.places[key].words)
        + 0.05 * math.log(in_note[file_of(key)])
        for key in matched
    }
    return dict(sorted(scores.items(), key=lambda item: (-item[1], item[0])))


def coverage(evidence: Evidence, keys: set[str]) -> dict[str, float]:
    """The idf-weighted share of the query's terms that stand in or near each passage."""
    weights = [idf(hits.total, evidence.passage_count) for hits in evidence.terms]
    at = {(file_of(key), evidence.places[key].position): key for key in keys}
    covered = dict.fromkeys(keys, 0.0)
    for hits, weight in zip(evidence.terms, weights, strict=True):
        nearness: dict[str, float] = {}
        for hit in hits.keys & keys:
            for offset, discount in _NEIGHBOURS.items():
                if key := at.get((file_of(hit), evidence.places[hit].position - offset)):
                    nearness[key] = max(nearness.get(key, 0.0), discount)
        for key, discount in nearness.items():
            covered[key] += weight * discount / sum(weights)
    return covered


def idf(matching: int, total: int) -> float:
    return math.log(1 + (max(total - matching, 0) + 0.5) / (matching + 0.5))
